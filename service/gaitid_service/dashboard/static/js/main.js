import { api, ApiError } from "./lib/api.js";
import { fill, h } from "./lib/dom.js";
import { session, useSession } from "./lib/session.js";
import { loginScreen } from "./shell/login.js";
import { startShell } from "./shell/shell.js";
import { emptyState } from "./ui/surfaces.js";
import { toast } from "./ui/toast.js";

const RETRY_SECONDS = 5;
const root = document.getElementById("app");

// Any action's refusal ends up here, so none can fail without a word.
addEventListener("unhandledrejection", (event) => {
  toast(event.reason.message, "bad");
  if (event.reason instanceof ApiError) event.preventDefault();
});

async function start() {
  try {
    useSession(await api.get("/auth/session"));
    if (session.user) await startShell(root);
    else
      fill(
        root,
        loginScreen(() => startShell(root)),
      );
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    fill(
      root,
      h("main.login", emptyState("offline", "The service is unavailable", `${error.message} Trying again…`)),
    );
    setTimeout(start, RETRY_SECONDS * 1000);
  }
}

start();
