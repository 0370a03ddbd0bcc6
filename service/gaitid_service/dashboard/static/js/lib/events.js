// The service's events, and the page's own: "link", "sensors", "names" and "open-alerts".

import { withQuery } from "./router.js";
import { keepOpen } from "./socket.js";

const hub = new EventTarget();

export const emit = (type, detail) => hub.dispatchEvent(new CustomEvent(type, { detail }));

/** Hears the space-separated `types` until the signal aborts. */
export function on(types, signal, handler) {
  for (const type of types.split(" "))
    hub.addEventListener(type, ({ detail }) => handler(detail), { signal });
}

/**
 * After a break the stream resumes from the last event seen, so nothing is missed. Resolves once it has
 * begun or failed: what is fetched from then on misses no change.
 */
export function followEvents(signal) {
  const { promise, resolve } = Promise.withResolvers();
  let after;
  keepOpen({
    path: () => withQuery("/events", { after }),
    signal,
    onLink(up) {
      if (!up) resolve();
      emit("link", up);
    },
    onMessage(event) {
      resolve();
      after = event.event_id ?? event.last_event_id ?? after;
      emit(event.type, event);
    },
  });
  return promise;
}
