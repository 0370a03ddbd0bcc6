// Screens live after the "#", so the service needs no route for them and filters never reach a proxy's log.

/** Leaves out empty values, and repeats a name for each item of a list. */
export function withQuery(path, query = {}) {
  const pairs = Object.entries(query).flatMap(([name, value]) => [value].flat().map((item) => [name, item]));
  const text = new URLSearchParams(pairs.filter(([, value]) => value != null && value !== "")).toString();
  return text ? `${path}?${text}` : path;
}

export const href = (path, query) => `#${withQuery(path, query)}`;

export function place() {
  const [path, search] = location.hash.slice(1).split("?");
  return { path: path || "/", query: new URLSearchParams(search) };
}

export const go = (path, query) => location.assign(href(path, query));

/** Builds the present screen again, from fresh data. */
export const redraw = () => dispatchEvent(new Event("redraw"));

/** Keeps filters in the address without leaving the screen. */
export const remember = (query) => history.replaceState(null, "", href(place().path, query));

/** The first of `routes` whose pattern fits `path`, and the value of its ":id". */
export function match(routes, path) {
  for (const route of routes) {
    const found = path.match(`^${route.pattern.replace(":id", "([\\w-]+)")}$`);
    if (found) return { route, id: found[1] };
  }
  return {};
}
