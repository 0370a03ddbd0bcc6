import { api, useCsrfToken } from "./api.js";
import { useTimeZone } from "./time.js";

const ALLOWED = { act: ["admin", "operator"], audit: ["admin", "auditor"], administer: ["admin"] };

/** `user` is null until somebody logs in. */
export let session;

export function useSession(reply) {
  session = reply;
  useCsrfToken(reply.csrf_token);
  useTimeZone(reply.time_zone);
}

/** Only decides what is shown: the service checks every request itself. */
export const can = (ability) => ALLOWED[ability].includes(session.user.role);

/** Returns to the login screen if the session has ended. A reload also clears all that the page knew. */
export async function checkSession() {
  const reply = await api.get("/auth/session").catch(() => session);
  if (reply.csrf_token !== session.csrf_token) location.reload();
}

export async function logOut() {
  await api.post("/auth/logout");
  location.reload();
}
