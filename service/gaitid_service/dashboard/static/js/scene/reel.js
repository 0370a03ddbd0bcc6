import { level, PELVIS } from "./figure.js";

const LINGER_SECONDS = 0.35; // bridges dropped frames, but never leaves a ghost standing
const PATH_SECONDS = 6;
const PATH_STRIDE = 3;

/** The index of the last of `items` whose time is at most `time`, or -1. */
function indexAt(items, time) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (items[middle].time <= time) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

function poseAt(poses, index, time) {
  const [before, after] = [poses[index], poses[index + 1]];
  if (!after || after.time - before.time > LINGER_SECONDS) return before;
  const share = (time - before.time) / (after.time - before.time);
  return {
    ...before,
    time,
    points: before.points.map((value, at) => value + share * (after.points[at] - value)),
  };
}

/** A stretch of one sensor's frames, live or recorded, that can say who stood where at any time. */
export class Reel {
  #tracks = new Map();

  /** Takes bodies (`track_id`, `time`, `joints`, `floor`) in any order, and ignores repeats. */
  add(bodies) {
    for (const { joints, floor, ...body } of bodies) {
      const { track_id: trackId, time } = body;
      const points = level(joints, floor);
      if (Number.isNaN(points[3 * PELVIS])) continue;
      if (!this.#tracks.has(trackId)) this.#tracks.set(trackId, []);
      const poses = this.#tracks.get(trackId);
      const before = indexAt(poses, time);
      if (poses[before]?.time !== time) poses.splice(before + 1, 0, { time, points, body });
    }
  }

  /** Forgets whatever is not needed to show the times from `start` to `end`. */
  keep(start, end = Infinity) {
    for (const [trackId, poses] of this.#tracks) {
      poses.length = indexAt(poses, end) + 1;
      poses.splice(0, indexAt(poses, start - PATH_SECONDS) + 1);
      if (!poses.length) this.#tracks.delete(trackId);
    }
  }

  walkersAt(time) {
    const walkers = [];
    for (const poses of this.#tracks.values()) {
      const index = indexAt(poses, time);
      if (index < 0 || time - poses[index].time > LINGER_SECONDS) continue;
      const path = [];
      for (let at = index; at >= 0 && time - poses[at].time < PATH_SECONDS; at -= PATH_STRIDE) {
        path.push([poses[at].points[3 * PELVIS], poses[at].points[3 * PELVIS + 2]]);
        if (poses[at].time - poses[at - PATH_STRIDE]?.time > 1) break; // a later pass under the same id
      }
      walkers.push({ ...poseAt(poses, index, time), path: path.reverse() });
    }
    return walkers;
  }
}
