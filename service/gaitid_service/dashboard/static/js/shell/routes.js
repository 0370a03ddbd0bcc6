import { can } from "../lib/session.js";

// Each screen is a module whose default export takes `{id, query, signal}` and returns its element.
// The signal aborts when the screen is left. `needs` is an ability from lib/session.js.

export const ROUTES = [
  ["/live", "live/index"],
  ["/alerts", "alerts/index"],
  ["/alerts/rules", "alerts/rules"],
  ["/alerts/:id", "alerts/detail"],
  ["/sightings", "sightings/index"],
  ["/sightings/:id", "sightings/detail"],
  ["/people", "people/index"],
  ["/people/queue", "enrollment/queue", "act"],
  ["/people/:id", "people/detail"],
  ["/people/:id/enroll", "enrollment/index", "act"],
  ["/replay", "replay/index"],
  ["/replay/play", "replay/player"],
  ["/sensors", "sensors/index"],
  ["/sensors/:id", "sensors/detail"],
  ["/admin/users", "admin/users", "administer"],
  ["/admin/tokens", "admin/tokens", "administer"],
  ["/admin/audit", "admin/audit", "audit"],
  ["/admin/holds", "admin/holds"],
  ["/admin/erasures", "admin/erasures"],
  ["/admin/system", "admin/system"],
].map(([pattern, module, needs]) => ({ pattern, needs, load: () => import(`../screens/${module}.js`) }));

export const allowed = ({ needs }) => !needs || can(needs);
