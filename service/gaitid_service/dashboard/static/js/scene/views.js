// The two ways in which a stage looks at the floor. Each maps (right, up, ahead) to [x, y, pixels per metre].

const EYE = { up: 2.3, ahead: -3, pitch: 0.245 };
const HALF_ANGLE = (35 * Math.PI) / 180;
const [NEAR, FAR] = [0.5, 5];

/** From above and behind the sensor, so that a walker stays whole from one end of its range to the other. */
function perspective(width, height) {
  const focal = Math.min(1.85 * height, 1.12 * width);
  const [cos, sin] = [Math.cos(EYE.pitch), Math.sin(EYE.pitch)];
  return (right, up, ahead) => {
    const [dy, dz] = [up - EYE.up, ahead - EYE.ahead];
    const scale = focal / Math.max(0.5, dz * cos - dy * sin);
    return [width / 2 + right * scale, height / 2 - (dy * cos + dz * sin) * scale, scale];
  };
}

/** From straight above, inside a box, with the sensor at the bottom. */
function plan([left, top, width, height]) {
  const scale = height / (FAR + 0.7);
  return (right, _up, ahead) => [
    left + width / 2 + right * scale,
    top + height - (ahead + 0.4) * scale,
    scale,
  ];
}

/** The plan sits in the lower right corner, or beside the perspective where the stage is wide enough. */
export function layout(width, height) {
  const beside = width > 2.4 * height;
  const margin = (beside ? 0.12 : 0.025) * height;
  const side = beside ? height - 2 * margin : Math.min(0.29 * height, 0.2 * width);
  const box = [width - margin - 1.16 * side, height - margin - side, 1.16 * side, side];
  return { view: perspective(beside ? box[0] : width, height), above: plan(box), box };
}

const onFloor = (project, range, angle) => project(range * Math.sin(angle), 0, range * Math.cos(angle));
const sweep = (project, range) =>
  Array.from({ length: 25 }, (_, i) => onFloor(project, range, HALF_ANGLE * (i / 12 - 1)));

export function trace(context, points) {
  points.forEach(([x, y], index) => (index ? context.lineTo(x, y) : context.moveTo(x, y)));
}

/** The sensor's field of view, with an arc at every metre. */
export function drawFloor(context, project, palette, spokes) {
  context.beginPath();
  trace(context, [...sweep(project, FAR), ...sweep(project, NEAR).reverse()]);
  context.closePath();
  context.fillStyle = palette.floor;
  context.fill();
  for (let range = 1; range < FAR; range++) trace(context, sweep(project, range));
  for (const share of spokes)
    trace(
      context,
      [NEAR, FAR].map((range) => onFloor(project, range, share * HALF_ANGLE)),
    );
  context.strokeStyle = palette.grid;
  context.lineWidth = 1;
  context.stroke();
}

export function drawRanges(context, project, palette, size) {
  context.font = `${size}px ${palette.font}`;
  context.fillStyle = palette.muted;
  context.textAlign = "right";
  for (let range = 2; range < FAR; range++) {
    const [x, y] = onFloor(project, range, -HALF_ANGLE);
    context.fillText(`${range} m`, x - size / 2, y + size / 2);
  }
}
