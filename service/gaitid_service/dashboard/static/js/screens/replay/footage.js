import { api } from "../../lib/api.js";
import { Reel } from "../../scene/reel.js";

const WINDOW_SECONDS = 10;

/** The recorded frames around the playhead, fetched a window at a time and forgotten once it has moved on. */
export class Footage {
  #reels = new Map();
  #loaded = new Set();
  #busy = false;
  error = null;

  constructor(scope, since, until) {
    Object.assign(this, { scope, since, until });
  }

  /** Whether `time` can be shown. Starts to fetch it, or what follows it, if that is missing. */
  prepare(time) {
    const here = Math.floor((time - this.since) / WINDOW_SECONDS);
    const wanted = [here, here + 1].filter((index) => index === here || this.#start(index) < this.until);
    const missing = wanted.find((index) => !this.#loaded.has(index));
    if (missing !== undefined && !this.#busy) this.#fetch(missing, here);
    return this.#loaded.has(here);
  }

  walkersAt(sensorId, time) {
    return this.#reels.get(sensorId)?.walkersAt(time) ?? [];
  }

  #start(index) {
    return this.since + index * WINDOW_SECONDS;
  }

  async #fetch(index, here) {
    this.#busy = true;
    try {
      // A little from before the window, so that its first instant has a frame to show.
      const range = { start: this.#start(index) - 0.5, end: this.#start(index + 1) };
      const { tracks } = await api.get("/replay/frames", { ...this.scope, ...range });
      this.#forgetFarFrom(here);
      tracks.forEach((track) => this.#add(track));
      this.#loaded.add(index);
      this.error = null;
    } catch (error) {
      this.error = error.message;
      await new Promise((resolve) => setTimeout(resolve, 3000));
    }
    this.#busy = false;
  }

  #add({ sensor_id, times, joints, ...track }) {
    if (!this.#reels.has(sensor_id)) this.#reels.set(sensor_id, new Reel());
    this.#reels.get(sensor_id).add(times.map((time, index) => ({ ...track, time, joints: joints[index] })));
  }

  #forgetFarFrom(here) {
    this.#loaded = new Set([...this.#loaded].filter((index) => Math.abs(index - here) <= 2));
    this.#reels.forEach((reel) => reel.keep(this.#start(here - 2), this.#start(here + 3)));
  }
}

/** What lies over a recorded picture whose frames have not come. */
export const loadingCover = ({ error }) =>
  error
    ? { tone: "bad", symbol: "warning", title: "Frames could not be loaded", text: error }
    : { tone: "neutral", symbol: "dots", title: "Loading" };

export const DELETED_COVER = {
  tone: "neutral",
  symbol: "trash",
  title: "Recording deleted",
  text: "The skeleton of this pass is no longer kept",
};
