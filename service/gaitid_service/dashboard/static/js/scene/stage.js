import { fill, h } from "../lib/dom.js";
import { palette } from "../lib/theme.js";
import { clamp } from "../lib/timing.js";
import { icon } from "../ui/icons.js";
import { PELVIS } from "./figure.js";
import { drawFloor, drawRanges, layout } from "./views.js";
import { drawLabel, drawPath, drawSkeleton } from "./walker.js";

const TONE_COLOURS = { good: "good", warn: "warn", info: "accent", neutral: "muted" };

/** A sensor's view of its floor. The floor has a canvas of its own, so that a frame redraws only walkers. */
export class Stage {
  #floor = h("canvas");
  #walkers = h("canvas");
  #curtain = h("div.curtain", { hidden: true });
  #size = null;
  #palette = null;
  #shown = null;
  #covered = "";

  constructor(name, signal) {
    const picture = h(
      "div",
      { role: "img", "aria-label": `Skeletons seen by ${name}` },
      this.#floor,
      this.#walkers,
    );
    this.element = h("div.stage", picture, this.#curtain);
    const observer = new ResizeObserver(([{ contentRect }]) => {
      this.#size = [contentRect.width, contentRect.height];
      this.#palette = null;
    });
    observer.observe(this.element);
    signal.addEventListener("abort", () => observer.disconnect());
  }

  /** Hides the floor behind `{tone, symbol, title, text}`, so that a fault never looks like an empty room. */
  cover(message) {
    const key = JSON.stringify(message);
    if (key === this.#covered) return;
    this.#covered = key;
    this.#curtain.hidden = !message;
    if (!message) return;
    this.#curtain.className = `curtain ${message.tone}`;
    fill(this.#curtain, icon(message.symbol), h("strong", message.title), h("span", message.text));
  }

  /** Each walker has `time`, `points`, `path` and `label`. Does nothing if the picture would be the same. */
  draw(walkers) {
    if (!this.#size?.[0]) return;
    if (this.#palette !== palette) this.#drawBackdrop();
    const key = walkers.map(({ time, label }) => time + label.text + label.detail + label.tone).join();
    if (key === this.#shown) return;
    this.#shown = key;

    const [width, height] = this.#size;
    const context = this.#walkers.getContext("2d");
    const { view, above, box } = layout(width, height);
    const colourOf = ({ label }) => palette[TONE_COLOURS[label.tone]];
    const farFirst = walkers.toSorted((a, b) => b.points[3 * PELVIS + 2] - a.points[3 * PELVIS + 2]);
    context.clearRect(0, 0, width, height);
    context.lineCap = context.lineJoin = "round";
    const anchors = farFirst.map((walker) => {
      drawPath(context, view, walker, colourOf(walker), { radius: 0.3, squash: 0.35, alpha: 0.22 });
      return drawSkeleton(context, view, walker, colourOf(walker));
    });

    context.save();
    context.beginPath();
    context.rect(...box);
    context.clip();
    for (const walker of farFirst) {
      drawPath(context, above, walker, colourOf(walker), { radius: 0.22, squash: 1, alpha: 1 });
    }
    context.restore();

    const style = { palette, size: clamp(Math.min(height / 23, width / 26), 12, 28), width, taken: [] };
    farFirst.forEach((walker, index) => {
      drawLabel(context, anchors[index], walker.label, { ...style, colour: colourOf(walker) });
    });
  }

  #drawBackdrop() {
    const [width, height] = this.#size;
    for (const canvas of [this.#floor, this.#walkers]) {
      canvas.width = Math.round(width * devicePixelRatio);
      canvas.height = Math.round(height * devicePixelRatio);
      canvas.getContext("2d").scale(devicePixelRatio, devicePixelRatio);
    }
    const context = this.#floor.getContext("2d");
    const { view, above, box } = layout(width, height);
    drawFloor(context, view, palette, [-0.5, 0, 0.5]);
    if (height > 240) drawRanges(context, view, palette, clamp(height / 40, 10, 14));

    context.beginPath();
    context.roundRect(...box, 6);
    context.fillStyle = palette.surface;
    context.fill();
    context.stroke();
    drawFloor(context, above, palette, []);
    const [x, y, scale] = above(0, 0, 0);
    context.fillStyle = palette.muted;
    context.fillRect(x - 0.35 * scale, y - 0.1 * scale, 0.7 * scale, 0.22 * scale);
    [this.#palette, this.#shown] = [palette, null];
  }
}
