// The service's REST interface, which is all that the dashboard uses.

import { h } from "./dom.js";
import { capitalised } from "./format.js";
import { withQuery } from "./router.js";

let csrfToken = "";

export function useCsrfToken(token) {
  csrfToken = token ?? "";
}

export const address = (path, query) => new URL(withQuery(`api/v1${path}`, query), document.baseURI).href;

/** A refusal. `problem` is the service's problem document, and the message is its `detail`. */
export class ApiError extends Error {
  constructor(problem) {
    super(capitalised(problem.detail));
    this.problem = problem;
  }
}

async function request(method, url, body) {
  const headers = { "X-CSRF-Token": csrfToken };
  const json = body !== undefined && !(body instanceof FormData);
  if (json) headers["Content-Type"] = "application/json";
  const response = await fetch(url, { method, headers, body: json ? JSON.stringify(body) : body }).catch(
    () => {
      throw new ApiError({ detail: "The service cannot be reached." });
    },
  );
  if (response.ok) return response;
  if (response.status === 401 && csrfToken) dispatchEvent(new Event("unauthorized"));
  const problem = await response.json().catch(() => ({}));
  throw new ApiError({ detail: `The service answered with status ${response.status}.`, ...problem });
}

async function call(method, path, { query, body } = {}) {
  const response = await request(method, address(path, query), body);
  return response.status === 204 ? undefined : response.json();
}

export const api = {
  get: (path, query) => call("GET", path, { query }),
  post: (path, body) => call("POST", path, { body }),
  put: (path, body) => call("PUT", path, { body }),
  patch: (path, body) => call("PATCH", path, { body }),
  delete: (path) => call("DELETE", path),

  upload(path, file, { query, method = "POST" } = {}) {
    const body = new FormData();
    body.append("file", file);
    return call(method, path, { query, body });
  },

  /** Every item of a list, however many pages that takes. */
  async all(path, query) {
    const items = [];
    let cursor;
    do {
      const page = await api.get(path, { ...query, cursor, limit: 500 });
      items.push(...page.items);
      cursor = page.next;
    } while (cursor);
    return items;
  },
};

export function saveFile(blob, name) {
  const url = URL.createObjectURL(blob);
  h("a", { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

/** Fetched rather than linked to, so that a refusal is shown as a message. */
export async function download(path, query) {
  const response = await request("GET", address(path, query));
  saveFile(
    await response.blob(),
    response.headers.get("Content-Disposition").match(/filename="?([^";]+)/)[1],
  );
}
