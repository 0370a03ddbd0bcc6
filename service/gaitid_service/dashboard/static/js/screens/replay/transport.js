import { h } from "../../lib/dom.js";
import { clock } from "../../lib/time.js";
import { clamp } from "../../lib/timing.js";
import { iconButton, relabel } from "../../ui/buttons.js";
import { select } from "../../ui/fields.js";

const FRAME_SECONDS = 1 / 30;
const SPEEDS = [0.25, 0.5, 1, 2, 4, 8];

/** The playhead, with the buttons, slider and keys that move it. */
export class Transport {
  #playing = false;

  constructor({ since, until, passes }, at, signal) {
    Object.assign(this, { since, until, starts: passes.map(({ start }) => start).sort((a, b) => a - b) });
    this.toggle = iconButton("Play", "play", () => this.play(!this.#playing), "primary");
    this.speed = select(
      "speed",
      SPEEDS.map((speed) => [speed, `${speed}×`]),
      1,
    );
    this.speed.ariaLabel = "Speed";
    this.readout = h("time.clock");
    this.slider = h("input", {
      type: "range",
      "aria-label": "Position",
      min: 0,
      max: until - since,
      step: "any",
    });
    this.slider.addEventListener("input", () => this.seek(since + this.slider.valueAsNumber));
    this.buttons = h(
      "div.row.tight",
      iconButton("Previous pass (P)", "previous", () => this.jump(-1)),
      iconButton("Back one frame (,)", "left", () => this.step(-1)),
      this.toggle,
      iconButton("Forward one frame (.)", "right", () => this.step(1)),
      iconButton("Next pass (N)", "next", () => this.jump(1)),
    );
    addEventListener("keydown", (event) => this.#press(event), { signal });
    this.seek(at);
  }

  seek(time) {
    this.time = clamp(time, this.since, this.until);
    this.slider.value = this.time - this.since;
    this.slider.ariaValueText = clock(this.time);
    this.readout.textContent = `${clock(this.time)}.${String(Math.floor((this.time % 1) * 100)).padStart(2, "0")}`;
  }

  play(playing) {
    if (playing && this.time >= this.until) this.seek(this.since);
    this.#playing = playing;
    relabel(this.toggle, playing ? "Pause" : "Play", playing ? "pause" : "play");
  }

  advance(elapsed) {
    if (!this.#playing) return;
    this.seek(this.time + Math.min(elapsed, 0.25) * this.speed.value);
    if (this.time >= this.until) this.play(false);
  }

  step(frames) {
    this.play(false);
    this.seek(this.time + frames * FRAME_SECONDS);
  }

  jump(direction) {
    const [later, earlier] = [(start) => start > this.time + 0.01, (start) => start < this.time - 1];
    this.seek((direction > 0 ? this.starts.find(later) : this.starts.findLast(earlier)) ?? this.time);
  }

  #press(event) {
    const typing = event.target.closest("dialog, select, input:not([type=range])");
    const pressesControl = event.key === " " && event.target.closest("button");
    if (typing || pressesControl || event.ctrlKey || event.metaKey || event.altKey) return;
    const action = {
      " ": () => this.play(!this.#playing),
      ",": () => this.step(-1),
      ".": () => this.step(1),
      ArrowLeft: () => this.seek(this.time - 5),
      ArrowRight: () => this.seek(this.time + 5),
      p: () => this.jump(-1),
      n: () => this.jump(1),
    }[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }
}
