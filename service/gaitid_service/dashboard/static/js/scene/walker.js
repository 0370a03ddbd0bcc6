// Draws one walker: the skeleton, the path behind it and its label.

import { ICONS } from "../ui/icons.js";
import { HEAD, limbsOf, PELVIS } from "./figure.js";
import { trace } from "./views.js";

const symbols = {};
const jointAt = (points, joint, project) =>
  project(points[3 * joint], points[3 * joint + 1], points[3 * joint + 2]);

function disc(context, x, y, rx, ry = rx) {
  context.beginPath();
  context.ellipse(x, y, rx, ry, 0, 0, 2 * Math.PI);
  context.fill();
}

/** The path on the floor, ending in a spot of `radius` metres that is `squash` times as tall as wide. */
export function drawPath(context, project, { path }, colour, { radius, squash, alpha }) {
  const points = path.map(([right, ahead]) => project(right, 0, ahead));
  const [x, y, scale] = points.at(-1);
  context.strokeStyle = context.fillStyle = colour;
  context.globalAlpha = alpha;
  context.lineWidth = 2;
  context.beginPath();
  trace(context, points);
  context.stroke();
  disc(context, x, y, radius * scale, radius * scale * squash);
  context.globalAlpha = 1;
}

/** Returns the point above the head at which the label belongs. */
export function drawSkeleton(context, project, { points }, colour) {
  const [pelvisX, pelvisY, scale] = jointAt(points, PELVIS, project);
  context.strokeStyle = context.fillStyle = colour;
  context.lineWidth = Math.max(2, 0.042 * scale);
  context.beginPath();
  for (const limb of limbsOf(points)) {
    trace(
      context,
      limb.map((joint) => jointAt(points, joint, project)).filter(([x]) => Number.isFinite(x)),
    );
  }
  context.stroke();
  const [x, y] = jointAt(points, HEAD, project);
  if (Number.isNaN(x)) return [pelvisX, pelvisY - 0.9 * scale];
  disc(context, x, y, 0.09 * scale);
  return [x, y - 0.09 * scale];
}

function shorten(context, text, room) {
  if (context.measureText(text).width <= room) return text;
  const letters = [...text].slice(0, 60);
  while (letters.length > 1 && context.measureText(`${letters.join("")}…`).width > room) letters.pop();
  return `${letters.join("")}…`;
}

/** Steps up past the labels in `taken`, or down if there is no room above. */
function freeTop(x, w, h, wanted, taken) {
  const isFree = (y) =>
    taken.every((box) => x > box.x + box.w || box.x > x + w || Math.abs(box.y - y) > h + 1);
  let y = wanted;
  while (y >= 2 && !isFree(y)) y -= 2;
  y = Math.max(2, y);
  while (!isFree(y)) y += 2;
  return y;
}

/** A line ties the label to its walker's head, so that it cannot be read as a neighbour's. */
export function drawLabel(context, [anchorX, anchorY], label, { colour, palette, size, width, taken }) {
  context.font = `600 ${size}px ${palette.font}`;
  const text = [shorten(context, label.text, 0.45 * width), label.detail].filter(Boolean).join("  ");
  const [w, h] = [context.measureText(text).width + 2.5 * size, 1.75 * size];
  const x = Math.max(4, Math.min(width - w - 4, anchorX - w / 2));
  const y = freeTop(x, w, h, anchorY - h - 0.3 * size, taken);
  taken.push({ x, y, w });

  context.fillStyle = context.strokeStyle = colour;
  context.lineWidth = 1.5;
  context.globalCompositeOperation = "destination-over";
  context.beginPath();
  trace(context, [
    [anchorX, y + h / 2],
    [anchorX, anchorY],
  ]);
  context.stroke();
  context.globalCompositeOperation = "source-over";
  context.beginPath();
  context.roundRect(x, y, w, h, h / 2);
  context.fill();
  context.fillStyle = context.strokeStyle = palette.stage;
  context.textBaseline = "middle";
  context.fillText(text, x + 1.8 * size, y + 0.53 * h);
  context.save();
  context.translate(x + 0.5 * size, y + 0.35 * size);
  context.scale(size / 23, size / 23);
  context.lineWidth = 3;
  context.stroke((symbols[label.symbol] ??= new Path2D(ICONS[label.symbol])));
  context.restore();
}
