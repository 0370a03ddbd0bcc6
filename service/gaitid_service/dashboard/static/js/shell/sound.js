let audio;

const context = () => (audio ??= new AudioContext());

export const isMuted = () => localStorage.getItem("muted") === "yes";
export const setMuted = (muted) => localStorage.setItem("muted", muted ? "yes" : "no");

/** Browsers keep a page silent until it has been used. Tells `onChange` whether that is so now. */
export function watchForBlock(onChange) {
  const report = () => onChange(context().state !== "running");
  for (const type of ["click", "keydown"]) addEventListener(type, () => context().resume());
  context().addEventListener("statechange", report);
  setTimeout(report, 1500); // a context that is allowed takes a moment to start
}

export function chime() {
  if (isMuted() || context().state !== "running") return;
  [880, 660, 880].forEach((frequency, index) => {
    const start = audio.currentTime + 0.22 * index;
    const [tone, volume] = [new OscillatorNode(audio, { frequency }), new GainNode(audio, { gain: 0 })];
    volume.gain.setTargetAtTime(0.3, start, 0.005);
    volume.gain.setTargetAtTime(0, start + 0.1, 0.07);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 0.6);
  });
}
