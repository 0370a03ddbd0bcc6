/** Calls `work` every `seconds` until the signal aborts. */
export function every(seconds, signal, work) {
  if (signal.aborted) return;
  const timer = setInterval(work, seconds * 1000);
  signal.addEventListener("abort", () => clearInterval(timer));
}

/** Calls `draw` with the seconds since its last call, once for each frame that the browser paints. */
export function animate(signal, draw) {
  let last = performance.now();
  requestAnimationFrame(function frame(now) {
    if (signal.aborted) return;
    requestAnimationFrame(frame);
    draw(Math.max(0, now - last) / 1000);
    last = now;
  });
}

/** A function that runs `work` once, `seconds` after the first of a burst of calls. */
export function coalesce(seconds, work) {
  let waiting = false;
  return () => {
    if (waiting) return;
    waiting = true;
    setTimeout(() => {
      waiting = false;
      work();
    }, seconds * 1000);
  };
}

/** Wraps an async function so that a call which a later one has overtaken never resolves. */
export function newestOnly(work) {
  let calls = 0;
  return async (...args) => {
    const call = ++calls;
    const result = await work(...args);
    return call === calls ? result : new Promise(() => {});
  };
}

export const clamp = (value, low, high) => Math.min(high, Math.max(low, value));
