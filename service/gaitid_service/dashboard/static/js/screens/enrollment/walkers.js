import { on } from "../../lib/events.js";

const LISTED = 4;

/**
 * The passes seen at one sensor since the guide opened, each with a letter by which the operator picks it.
 * Delayed passes are left out: they are not whoever is walking now.
 */
export class Walkers {
  #passes = new Map();
  #done = new Set();
  #lettered = 0;

  constructor(sensorId, signal, onChange) {
    on("identity", signal, (event) => {
      if (event.sensor_id !== sensorId || !event.moved || event.delayed || this.#done.has(event.sighting_id))
        return;
      if (event.final && !this.get(event.sighting_id)) return; // it was over before the guide saw it
      const letter = this.get(event.sighting_id)?.letter ?? String.fromCharCode(65 + (this.#lettered++ % 26));
      this.#passes.set(event.sighting_id, { ...event, letter });
      onChange();
    });
  }

  get(sightingId) {
    return this.#passes.get(sightingId);
  }

  /** The last few and the picked one, oldest first, so that a newcomer does not take another's place. */
  list(pickedId) {
    const passes = [...this.#passes.values()];
    return passes.filter((pass, index) => index >= passes.length - LISTED || pass.sighting_id === pickedId);
  }

  drop(sightingId) {
    this.#done.add(sightingId);
    this.#passes.delete(sightingId);
  }

  /** Drops every pass so far, so that a check is never made on a walk that was just enrolled. */
  clear() {
    [...this.#passes.keys()].forEach((id) => this.drop(id));
  }
}
