import { sensors } from "../../lib/sensors.js";
import { keepOpen } from "../../lib/socket.js";
import { moment } from "../../lib/time.js";
import { animate } from "../../lib/timing.js";
import { Reel } from "../../scene/reel.js";
import { Stage } from "../../scene/stage.js";

const LAG_SECONDS = 0.15; // frames come in bursts, so the picture runs this far behind the newest
const STALE_SECONDS = 4;
const FPS = 30;

/** One sensor's live picture. `labelOf` names a body, and `onLabels` hears of those in each picture. */
export class Camera {
  #reel = new Reel();
  #newest = 0;
  #playhead = 0;
  #waited = 0;

  constructor(sensor, signal, { labelOf, onLabels }) {
    Object.assign(this, { id: sensor.id, stage: new Stage(sensor.name, signal), labelOf, onLabels });
  }

  receive({ time, floor, bodies }) {
    if (time < this.#newest - 1) this.#reel = new Reel();
    this.#reel.add(bodies.map((body) => ({ ...body, time, floor })));
    this.#reel.keep(time);
    [this.#newest, this.#waited] = [time, 0];
  }

  restart() {
    [this.#newest, this.#waited] = [0, 0];
  }

  draw(elapsed, linked) {
    this.#waited += Math.min(elapsed, 0.25); // a hidden tab's pause is not the sensor's silence
    const fault = this.#fault(linked);
    this.stage.cover(fault);
    const drift = this.#newest + this.#waited - LAG_SECONDS - (this.#playhead + elapsed);
    this.#playhead += elapsed + (Math.abs(drift) > 0.5 ? drift : 0.05 * drift);
    const time = Math.min(this.#newest, Math.floor(this.#playhead * FPS) / FPS);
    const walkers = fault ? [] : this.#reel.walkersAt(time);
    const labels = walkers.map(({ body }) => this.labelOf(body));
    this.stage.draw(walkers.map((walker, index) => ({ ...walker, label: labels[index] })));
    this.onLabels?.(fault ? null : labels);
  }

  #fault(linked) {
    const { status, heard_at } = sensors.get(this.id) ?? {};
    const fault = (symbol, title, text) => ({ tone: "bad", symbol, title, text });
    if (linked === false) return fault("offline", "Connection lost", "This view is not live. Reconnecting…");
    if (status === "offline")
      return fault("offline", "Sensor offline", heard_at && `Last heard ${moment(heard_at)}`);
    if (status === "no-frames")
      return fault("warning", "No frames", "The sensor's PC answers, but its Kinect is silent");
    if (this.#waited > STALE_SECONDS)
      return fault("clock", "No live picture", "Frames are late or have stopped");
    return this.#newest ? null : { tone: "neutral", symbol: "dots", title: "Connecting" };
  }
}

/** Feeds and draws the cameras. Frames are asked for only while a camera can be seen. */
export function runCameras(cameras, signal) {
  const visible = new Map();
  let linked = null;
  const subscribe = () => send({ sensors: document.hidden ? [] : [...visible.keys()] });
  const send = keepOpen({
    path: () => "/live",
    signal,
    onMessage: ({ frames = [] }) => frames.forEach((frame) => visible.get(frame.sensor_id)?.receive(frame)),
    onLink(up) {
      linked = up;
      resume();
    },
  });

  function resume() {
    visible.forEach((camera) => camera.restart());
    subscribe();
  }

  const observer = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) {
      const camera = cameras.find(({ stage }) => stage.element === target);
      camera.restart();
      if (isIntersecting) visible.set(camera.id, camera);
      else visible.delete(camera.id);
    }
    subscribe();
  });
  cameras.forEach(({ stage }) => observer.observe(stage.element));
  signal.addEventListener("abort", () => observer.disconnect());
  document.addEventListener("visibilitychange", resume, { signal });
  animate(signal, (elapsed) => visible.forEach((camera) => camera.draw(elapsed, linked)));
}
