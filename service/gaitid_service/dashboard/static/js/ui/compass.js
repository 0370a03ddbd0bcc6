import { DIRECTIONS, directionsIn } from "../lib/contexts.js";
import { svg } from "../lib/dom.js";

const FULL_SECONDS = 4;
const [INNER, OUTER] = [13, 44];

// Seen from above, with the sensor at the bottom. Petals are evenly spaced, though the headings are not.
function petal(radius) {
  const [cos, sin] = [Math.cos(0.345), Math.sin(0.345)];
  const point = (r, side) => `${-r * cos} ${side * r * sin}`;
  return `M${point(INNER, 1)}L${point(radius, 1)}A${radius} ${radius} 0 0 1 ${point(radius, -1)}
    L${point(INNER, -1)}A${INNER} ${INNER} 0 0 0 ${point(INNER, 1)}z`;
}

/** Seconds of walking in each direction, as petals that fill outward. `next` is outlined. */
export function compass(seconds, { next, small } = {}) {
  const petals = Object.entries(DIRECTIONS).map(([label, name], index) => {
    const walked = seconds[label] ?? 0;
    const reach = INNER + (OUTER - INNER) * (0.3 + 0.7 * Math.min(1, walked / FULL_SECONDS));
    return svg(
      "g",
      { transform: `rotate(${-45 * index})`, class: label === next && "next" },
      svg("title", `${name}: ${walked.toFixed(1)} s`),
      svg("path.slot", { d: petal(OUTER) }),
      walked > 0 && svg("path.walked", { d: petal(reach) }),
      !small && svg("path.arrow", { d: "M-25 0h-10m3.5 -3.5l-3.5 3.5l3.5 3.5" }),
    );
  });
  return svg(
    "svg.compass",
    {
      class: small && "small",
      viewBox: small ? "-46 -46 92 92" : "-50 -47 100 110",
      role: "img",
      "aria-label": `Directions walked: ${directionsIn(seconds) || "none"}`,
    },
    petals,
    !small && [
      svg("rect", { x: -7, y: 49, width: 14, height: 4, rx: 1.5 }),
      svg("text", { y: 61 }, "Sensor"),
    ],
  );
}
