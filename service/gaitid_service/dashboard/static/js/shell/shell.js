import { ApiError } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { followEvents, on } from "../lib/events.js";
import { followNames } from "../lib/names.js";
import { href, match, place, redraw } from "../lib/router.js";
import { followSensors } from "../lib/sensors.js";
import { checkSession } from "../lib/session.js";
import { every } from "../lib/timing.js";
import { button } from "../ui/buttons.js";
import { emptyState, page } from "../ui/surfaces.js";
import { banners } from "./banners.js";
import { allowed, ROUTES } from "./routes.js";
import { sidebar } from "./sidebar.js";

const RETRY_SECONDS = 10;

const deadEnd = (symbol, title, text, action = button("Go to Live", href("/live"))) =>
  page({ title }, h("div.card", emptyState(symbol, text, "", action)));

async function build({ path, query }, signal) {
  const { route, id } = match(ROUTES, path);
  if (!route) return deadEnd("search", "Not found", "There is no such screen");
  if (!allowed(route)) return deadEnd("lock", "Not allowed", "Your role cannot use this screen");
  try {
    return await (await route.load()).default({ id, query, signal });
  } catch (error) {
    if (error.problem?.status === 404) return deadEnd("search", "Not found", error.message);
    // A browser never fetches a module again that once failed to load, so only a reload can help then.
    const retry = error instanceof ApiError ? redraw : () => location.reload();
    if (error instanceof ApiError)
      every(RETRY_SECONDS, signal, retry); // nobody may be there to click
    else reportError(error);
    return deadEnd("warning", "Could not load", error.message, button("Try again", retry));
  }
}

/** Everything that a logged-in user sees. It lasts as long as the page does. */
export async function startShell(root) {
  const { signal } = new AbortController();
  await followSensors(signal);
  const main = h("main", { tabindex: -1 });
  const side = sidebar(signal);
  const skip = h("button.button.skip", { onclick: () => main.focus() }, "Skip to content");
  const shell = h("div.shell", skip, side.element, h("div.content", banners(signal), main));
  let screen;

  async function show({ type }) {
    const { path } = place();
    // An address that names only a section leads to the first screen in it that the role may use.
    const first = ROUTES.find((route) => route.pattern.startsWith(path) && allowed(route));
    if (first && !match(ROUTES, path).route) history.replaceState(null, "", href(first.pattern));
    screen?.abort();
    const mine = (screen = new AbortController());
    side.markCurrent(place().path);
    main.ariaBusy = "true";
    const element = await build(place(), mine.signal);
    if (mine.signal.aborted) return;
    fill(main, element).ariaBusy = null;
    // The section alone, since titles stay in the browser's history and a heading may be a person's name.
    document.title = [side.element.querySelector("[aria-current]")?.childNodes[1].textContent, "gaitid"]
      .filter(Boolean)
      .join(" · ");
    main.querySelector(".tabs [aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });
    if (type === "hashchange") scrollTo(0, 0);
    if (type === "hashchange" || document.activeElement === document.body)
      main.focus({ preventScroll: true });
  }

  addEventListener("unauthorized", checkSession);
  document.addEventListener("fullscreenchange", () =>
    shell.classList.toggle("wall", Boolean(document.fullscreenElement)),
  );
  on("gap", signal, redraw);
  followNames(signal);
  fill(root, shell);
  await followEvents(signal);
  addEventListener("hashchange", show);
  addEventListener("redraw", show);
  await show({});
}
