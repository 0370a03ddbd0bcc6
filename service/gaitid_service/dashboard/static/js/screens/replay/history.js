import { verdict } from "../../lib/verdict.js";

/** A pass as stretches of time, each with the label that an operator saw during it. */
export function stretches(pass, names) {
  const changes = [
    { time: pass.start, decision: "insufficient", erased: pass.erased, model_version: pass.model_version },
    ...pass.decisions,
  ];
  const result = [];
  for (const change of changes) {
    const label = verdict({ ...change, final: false }, names[change.person_id]);
    const last = result.at(-1);
    if (last?.label.text === label.text && last.personId === (change.person_id ?? null)) continue;
    if (last) last.end = change.time;
    result.push({
      start: change.time,
      end: pass.end,
      label,
      personId: change.person_id ?? null,
      version: change.model_version,
    });
  }
  return result;
}

/** The label at `time`, with the confidence that it had then. */
export function labelAt(pass, time, names) {
  const made = pass?.decisions.findLast((decision) => decision.time <= time) ?? {};
  return verdict({ ...made, final: false }, names[made.person_id]);
}

export const outcome = (pass, names) =>
  verdict({ confidence: pass.decisions?.at(-1)?.confidence, final: true, ...pass }, names[pass.person_id]);

export const overlapping = (items, start, end) =>
  items.filter((item) => item.start <= end && (item.end ?? Infinity) >= start);
