import { api } from "./api.js";
import { emit, on } from "./events.js";
import { coalesce, every } from "./timing.js";

/** Every sensor by its id, in order of name. "sensors" is emitted after each update. */
export const sensors = new Map();

export async function loadSensors() {
  const items = await api.all("/sensors");
  sensors.clear();
  items.sort((a, b) => a.name.localeCompare(b.name, undefined, { numeric: true }));
  items.forEach((sensor) => sensors.set(sensor.id, sensor));
  emit("sensors");
}

export function followSensors(signal) {
  const update = coalesce(0.1, () => loadSensors().catch(() => {})); // the banners report an outage
  on("sensor link", signal, update);
  every(5, signal, update);
  return loadSensors();
}
