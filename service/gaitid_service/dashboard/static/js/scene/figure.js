// One body in one frame, levelled: metres to the right of, above the floor under, and ahead of the sensor.

export const [PELVIS, HEAD, SPINE_SHOULDER] = [0, 3, 20];
const NECK = 2;
const JOINTS = 21; // hand tips and thumbs are too jittery to draw
const FEET = [14, 15, 18, 19];

const limbs = (chest) => [
  [PELVIS, 1, chest, HEAD],
  [chest, 4, 5, 6, 7],
  [chest, 8, 9, 10, 11],
  [PELVIS, 12, 13, 14, 15],
  [PELVIS, 16, 17, 18, 19],
];
const [V1_LIMBS, V2_LIMBS] = [limbs(NECK), limbs(SPINE_SHOULDER)];

export const limbsOf = (points) => (Number.isNaN(points[3 * SPINE_SHOULDER]) ? V1_LIMBS : V2_LIMBS);

/** From camera-space millimetres and the floor plane. Missing joints become NaN. */
export function level(joints, floor) {
  const known = floor?.[1] > 0;
  const [nx, ny, nz, height] = known ? floor : [0, 1, 0, 0];
  const span = Math.hypot(nx, ny);
  const points = new Float32Array(3 * JOINTS).fill(NaN);
  for (let at = 0; at < points.length; at += 3) {
    const [x, y, z] = [joints[at] / 1000, joints[at + 1] / 1000, joints[at + 2] / 1000];
    if (!x && !y && !z) continue;
    const up = nx * x + ny * y + nz * z;
    points[at] = (nx * y - ny * x) / span; // camera x points to the sensor's left
    points[at + 1] = up + height;
    points[at + 2] = (z - nz * up) / span;
  }
  if (!known) standOnFloor(points);
  return points;
}

function standOnFloor(points) {
  const soles = FEET.map((joint) => points[3 * joint + 1]).filter(Number.isFinite);
  const lowest = soles.length ? Math.min(...soles) : -1;
  for (let at = 1; at < points.length; at += 3) points[at] -= lowest;
}
