/** The eight directions of walking, in order around the compass. Left and right are as the sensor sees them. */
export const DIRECTIONS = {
  "left-lateral": "Across, to the left",
  "left-diagonal": "Toward, to the left",
  frontal: "Toward the sensor",
  "right-diagonal": "Toward, to the right",
  "right-lateral": "Across, to the right",
  "right-receding": "Away, to the right",
  receding: "Away from the sensor",
  "left-receding": "Away, to the left",
};

/** The directions in a map from context to seconds, in words. */
export const directionsIn = (seconds) =>
  Object.keys(DIRECTIONS)
    .filter((context) => seconds[context] > 0)
    .map((context) => DIRECTIONS[context])
    .join("; ");
