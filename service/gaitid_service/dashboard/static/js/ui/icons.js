import { svg } from "../lib/dom.js";

const circle = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
const RING = circle(12, 12, 9);
const SPEAKER = "M4 9.5h3.5L12 5.5v13l-4.5-4H4z";
const TRAY = "M4 16v4h16v-4";

/** Strokes on a grid of 24 by 24. */
export const ICONS = {
  live: "M3 5h18v12H3zM8 21h8M7 11h2l2-3 2 6 2-3h2",
  people: `${circle(9, 8, 3.5)}M2.5 20c0-7.5 13-7.5 13 0M16 4.7c3.3 1 3.3 5.6 0 6.6M18 14.8c2.2.8 3.5 2.5 3.5 5.2`,
  person: `${circle(12, 8, 4)}M4.5 21c0-8.5 15-8.5 15 0`,
  walk: `${circle(13.5, 4, 1.6)}M12.8 8.5l-1.3 5.5 3.5 3 .7 4.5M11.5 14l-1.5 4-3 3.2M12.8 8.5l-4.2 2-1.1 3M12.8 8.5l2.4 3.2 3.3 1`,
  bell: "M4.5 17.5h15L18 14.5v-4.5a6 6 0 0 0-12 0v4.5zM10 21h4",
  replay: "M4 12a8.5 8.5 0 1 0 2.5-6L4 8.5M4 4v4.5h4.5M11 9v6l5-3z",
  refresh: "M20 12a8.5 8.5 0 1 1-2.5-6L20 8.5M20 4v4.5h-4.5",
  sensor: `M3 7h18v8H3z${circle(8, 11, 1.3)}M14 11h3M12 15v4M8 19h8`,
  admin: `M4 7h8M17 7h3M4 17h3M12 17h8${circle(14.5, 7, 2.5)}${circle(9.5, 17, 2.5)}`,
  check: "M5 12.5l4.5 4.5L19 7.5",
  question: "M8 8.5a4 4 0 1 1 6 3.5c-1.4.8-2 1.6-2 3M12 19.5v.1",
  dots: `${circle(5, 12, 0.9)}${circle(12, 12, 0.9)}${circle(19, 12, 0.9)}`,
  dash: "M6 12h12",
  dot: `${circle(12, 12, 3.5)}${circle(12, 12, 1.8)}M12 12v.1`,
  close: "M6 6l12 12M18 6L6 18",
  plus: "M12 5v14M5 12h14",
  warning: "M12 3.5L2.5 20h19zM12 10v4.5M12 17.2v.1",
  info: `${RING}M12 11v5.5M12 7.7v.1`,
  clock: `${RING}M12 7v5l3.5 2`,
  offline: `${RING}M5.7 5.7l12.6 12.6`,
  theme: `${RING}M12 3v18M12 8h7M12 12h9M12 16h7`,
  sound: `${SPEAKER}M15.5 9c1.5 1.7 1.5 4.3 0 6M18.5 6c3.2 3.4 3.2 8.6 0 12`,
  mute: `${SPEAKER}M16 9.5l5 5M21 9.5l-5 5`,
  leave: "M10 4H4v16h6M9 12h11M16 8l4 4-4 4",
  key: `${circle(7.5, 15.5, 4)}M10.5 12.5L20 3M16.5 6.5l3 3`,
  lock: "M5 11h14v9H5zM8 11V8a4 4 0 0 1 8 0v3",
  upload: `${TRAY}M12 15V4M7.5 8.5L12 4l4.5 4.5`,
  download: `${TRAY}M12 4v11M7.5 10.5L12 15l4.5-4.5`,
  edit: "M4 20l1-4.5L16.5 4 20 7.5 8.5 19zM14 6.5l3.5 3.5",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5M14 11v5",
  merge: "M6 20v-2c0-4 6-4 6-9V4M18 20v-2c0-4-6-4-6-9M8 8l4-4 4 4",
  search: `${circle(10.5, 10.5, 6.5)}M15.5 15.5L20.5 20.5`,
  list: "M9 6h11M9 12h11M9 18h11M4.5 6v.1M4.5 12v.1M4.5 18v.1",
  play: "M7 4.5v15L19.5 12z",
  pause: "M8 5v14M16 5v14",
  previous: "M6 5v14M19 5.5v13L9.5 12z",
  next: "M18 5v14M5 5.5v13l9.5-6.5z",
  left: "M14.5 6l-6 6 6 6",
  right: "M9.5 6l6 6-6 6",
  arrow: "M4 12h16M14 6l6 6-6 6",
  expand: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  flask: "M9 3.5h6M10 3.5v6L4.5 20h15L14 9.5v-6M7.5 15h9",
};

export const icon = (name) =>
  svg("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: ICONS[name] }));
