import { href, match, place } from "../../lib/router.js";
import { can } from "../../lib/session.js";
import { allowed, ROUTES } from "../../shell/routes.js";
import { page, tabs } from "../../ui/surfaces.js";

const TABS = {
  users: "Users",
  tokens: "Tokens",
  audit: "Audit log",
  holds: "Legal holds",
  erasures: "Erasures",
  system: "System",
};

export const USER_ROLES = { operator: "Operator", auditor: "Auditor", admin: "Admin" };

export function adminPage(actions, ...children) {
  const items = Object.keys(TABS)
    .filter((name) => allowed(match(ROUTES, `/admin/${name}`).route))
    .map((name) => ({ label: TABS[name], href: href(`/admin/${name}`) }));
  return page(
    { title: can("administer") ? "Administration" : "Privacy", actions },
    tabs(items, href(place().path)),
    children,
  );
}
