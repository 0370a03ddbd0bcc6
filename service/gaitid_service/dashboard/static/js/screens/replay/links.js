import { href } from "../../lib/router.js";

const AROUND_SECONDS = 300;

/** Where to see a sighting or an alert again: in its session, or in the minutes around it if it has none. */
export function replayHref({ session_id, sensor_id, start, time = start }) {
  const around = { sensor: sensor_id, since: time - AROUND_SECONDS, until: time + AROUND_SECONDS };
  return href("/replay/play", { ...(session_id ? { session_id } : around), at: time });
}
