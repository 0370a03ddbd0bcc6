// Events and frames carry person ids only. This looks their names up, a batch at a time.

import { api } from "./api.js";
import { emit, on } from "./events.js";
import { coalesce } from "./timing.js";

export const ERASED = "Erased person";
const BATCH = 100;
const names = new Map();
const wanted = new Set();

export async function loadNames(ids) {
  const missing = [...new Set(ids)].filter((id) => id && !names.has(id));
  for (let at = 0; at < missing.length; at += BATCH) {
    const batch = missing.slice(at, at + BATCH);
    const { items } = await api.get("/people", { ids: batch.join(), limit: BATCH });
    batch.forEach((id) => names.set(id, ERASED));
    items.forEach(({ id, name }) => names.set(id, name));
  }
}

const loadWanted = coalesce(0.05, async () => {
  const ids = [...wanted];
  await loadNames(ids).catch(() => new Promise((resolve) => setTimeout(resolve, 3000)));
  ids.forEach((id) => wanted.delete(id));
  emit("names");
});

/** A name not known yet is fetched, and "names" is emitted once it has come. */
export function nameOf(id) {
  if (!names.has(id) && !wanted.has(id)) {
    wanted.add(id);
    loadWanted();
  }
  return names.get(id) ?? "…";
}

export function followNames(signal) {
  on("person erasure roster gap", signal, ({ person_id, change }) => {
    if (person_id && change !== "merged") names.delete(person_id);
    else names.clear();
    emit("names");
  });
}
