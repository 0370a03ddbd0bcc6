import { percent } from "./format.js";
import { ERASED, nameOf } from "./names.js";

export const DECISIONS = { match: "Named", unknown: "Unknown", insufficient: "Undecided" };

/**
 * The words, symbol and tone for a decision, the same on every screen. Only a match ever carries a name
 * or a confidence: a candidate's name on an uncertain walker would be read as an identification.
 */
export function verdict({ decision, person_id, confidence, final, erased }, name = null) {
  if (erased) return { tone: "neutral", symbol: "trash", text: ERASED };
  if (decision === "match") {
    const text = person_id ? (name ?? nameOf(person_id)) : ERASED;
    return { tone: "good", symbol: "check", text, detail: percent(confidence) };
  }
  if (decision === "unknown") return { tone: "warn", symbol: "question", text: DECISIONS.unknown };
  if (final) return { tone: "neutral", symbol: "dash", text: DECISIONS.insufficient };
  return { tone: "info", symbol: "dots", text: "Measuring" };
}

/** Who a sighting is held to be now: an operator's review outranks the decision. */
export function standing(sighting) {
  if (!sighting.review) return verdict(sighting, sighting.person_name);
  if (sighting.review === "rejected") return { tone: "neutral", symbol: "close", text: "Name rejected" };
  const { identity_id: person_id, identity_name } = sighting;
  const nobody = !person_id && sighting.decision !== "match";
  return verdict(nobody ? sighting : { decision: "match", person_id }, identity_name);
}
