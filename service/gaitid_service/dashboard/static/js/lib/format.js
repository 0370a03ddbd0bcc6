export const plural = (count, noun, many = `${noun}s`) =>
  `${count.toLocaleString()} ${count === 1 ? noun : many}`;

/** Rounded down, so that nothing is ever shown as certain. */
export const percent = (share) => (share == null ? "" : `${Math.min(99, Math.floor(share * 100))}%`);

export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const sentence = (slug) => capitalised(slug).replaceAll("_", " ");

export function duration(seconds) {
  if (seconds < 59.95) return `${seconds.toFixed(seconds < 10 ? 1 : 0)} s`;
  if (seconds < 5400) return `${Math.round(seconds / 60)} min`;
  return seconds < 172800 ? `${Math.round(seconds / 3600)} h` : `${Math.round(seconds / 86400)} days`;
}

export function size(bytes) {
  const power = Math.min(4, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  return `${Number((bytes / 1000 ** power).toFixed(1))} ${["bytes", "kB", "MB", "GB", "TB"][power]}`;
}

export const splitTags = (text) =>
  text
    .split(",")
    .map((tag) => tag.trim())
    .filter(Boolean);
