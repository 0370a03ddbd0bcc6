// Guided enrollment: record walks until enough directions are covered, then check with one more.

import { api } from "../../lib/api.js";
import { fill, h } from "../../lib/dom.js";
import { on } from "../../lib/events.js";
import { duration, percent, plural } from "../../lib/format.js";
import { nameOf } from "../../lib/names.js";
import { clock } from "../../lib/time.js";
import { every } from "../../lib/timing.js";
import { button } from "../../ui/buttons.js";
import { compass } from "../../ui/compass.js";
import { lines, notice } from "../../ui/surfaces.js";
import { toast } from "../../ui/toast.js";
import { adviceWarnings } from "../people/advice.js";
import { Walkers } from "./walkers.js";

const STEPS = ["Record walks", "Check walk", "Done"];
const [RECORDING, CHECKING, DONE] = [0, 1, 2];

export class Guide {
  element = h("div.stack");
  #step = RECORDING;
  #picked = null;
  #advice = null; // about the picked pass
  #warnings = null;
  #asking = false;
  #drawn = "";

  /** `finish` is the button that leaves once the check has passed. */
  constructor(person, sensorId, signal, finish) {
    Object.assign(this, { person, finish, saved: person });
    this.walkers = new Walkers(sensorId, signal, () => this.#update());
    on("names", signal, () => this.#update());
    every(0.8, signal, () => this.#askAdvice());
    this.#update();
  }

  labelOf = ({ sighting_id }) => {
    const pass = this.walkers.get(sighting_id);
    if (!pass) return { tone: "neutral", symbol: "dots", text: "In view" };
    const picked = sighting_id === this.#picked;
    return {
      tone: picked ? "good" : "info",
      symbol: picked ? "check" : "person",
      text: `Walker ${pass.letter}`,
    };
  };

  #pick(sightingId) {
    [this.#picked, this.#advice, this.#warnings] = [sightingId, null, null];
    this.#update();
    this.#askAdvice();
  }

  #begin(step) {
    if (step === CHECKING) this.walkers.clear();
    this.#step = step;
    this.#pick(null);
  }

  async #askAdvice() {
    const pass = this.walkers.get(this.#picked);
    if (!pass || this.#asking || this.#advice?.final) return;
    this.#asking = true;
    try {
      const advice = await api.get(`/sightings/${pass.sighting_id}/advice`, { person_id: this.person.id });
      const warnings = await adviceWarnings(advice);
      if (pass.sighting_id === this.#picked) [this.#advice, this.#warnings] = [advice, warnings];
    } catch (error) {
      if (pass.sighting_id === this.#picked)
        [this.#advice, this.#warnings] = [{ final: pass.final }, notice("warn", error.message)];
    }
    this.#asking = false;
    this.#update();
  }

  async #save() {
    const sightingId = this.#picked;
    this.saved = await api.post(`/sightings/${sightingId}/enrollments`, { person_id: this.person.id });
    this.walkers.drop(sightingId);
    toast(`Saved a walk of ${plural(this.saved.cycles, "cycle")}`);
    this.#begin(this.saved.next_context && this.#step === RECORDING ? RECORDING : CHECKING);
  }

  #update() {
    const pass = this.walkers.get(this.#picked);
    if (this.#step === CHECKING && pass?.final && pass.person_id === this.person.id) this.#step = DONE;
    const key = JSON.stringify([
      this.#step,
      this.#picked,
      this.#advice,
      this.walkers.list(this.#picked),
      pass?.person_id && nameOf(pass.person_id),
    ]);
    if (key === this.#drawn) return;
    this.#drawn = key;
    const focused = this.element.querySelector(":focus")?.dataset.key;
    const steps = STEPS.map((label, step) =>
      h("li", { "aria-current": step === this.#step && "step" }, label),
    );
    fill(this.element, h("ol.steps", steps), this.#step === DONE ? this.#done(pass) : this.#working(pass));
    if (focused) this.element.querySelector(`[data-key="${focused}"]`)?.focus();
  }

  #done(pass) {
    return [
      h("p.prompt", "Check passed"),
      notice(
        "good",
        `The check walk was named as ${this.person.name}${pass.confidence ? ` (${percent(pass.confidence)})` : ""}.`,
      ),
      compass(this.saved.contexts),
      this.finish,
    ];
  }

  #working(pass) {
    const checking = this.#step === CHECKING;
    const { contexts, next_context, instruction } = this.#advice?.contexts ? this.#advice : this.saved;
    const enough = pass ? "That is enough: save this walk" : "Walk in any direction";
    // The next direction waits until this walk is saved, since picking another walker would drop it.
    const unsaved = pass?.final && this.#advice?.seconds > 0 && "Save this walk";
    const prompt = checking
      ? "Walk past once more, as you normally would"
      : unsaved || (instruction ?? enough);
    const walkers = this.walkers.list(this.#picked).map((each) => this.#walkerButton(each));
    const save = keyed(
      "save",
      button(pass ? `Save walker ${pass.letter}` : "Save", () => this.#save(), {
        kind: "primary",
        disabled: !this.#advice?.seconds,
      }),
    );
    const enrolled = Object.keys(this.saved.contexts).length > 0;
    const turn = keyed(
      "turn",
      button(checking ? "Record more" : "Go to the check", () =>
        this.#begin(checking ? RECORDING : CHECKING),
      ),
    );
    return [
      h("p.prompt", { role: "status" }, prompt),
      compass(contexts, { next: !checking && next_context }),
      h(
        "h2.minor",
        walkers.length ? `Which walker is ${this.person.name}?` : "Waiting for somebody to walk into view…",
      ),
      h("div.stack.close.walkers", walkers),
      checking && pass?.final && this.#failedCheck(pass),
      this.#warnings,
      h("div.row", (!checking || pass?.final) && save, enrolled && turn),
    ];
  }

  #failedCheck({ person_id }) {
    if (!person_id) return notice("warn", "This walk was not named. Save it, then check again.");
    return notice(
      "bad",
      `This walk was named as ${nameOf(person_id)}. Make sure of who walked, and look for a duplicate.`,
    );
  }

  #walkerButton({ sighting_id, letter, start, end, cycles, final }) {
    const detail = `${clock(start)} · ${duration(end - start)} · ${plural(cycles.length, "cycle")}${final ? "" : " · in view"}`;
    const element = keyed(
      sighting_id,
      button(lines(`Walker ${letter}`, detail), () => this.#pick(sighting_id), {
        symbol: sighting_id === this.#picked ? "check" : "walk",
      }),
    );
    element.ariaPressed = `${sighting_id === this.#picked}`;
    return element;
  }
}

/** Lets a control keep the keyboard's focus when the panel is rebuilt around it. */
function keyed(key, element) {
  element.dataset.key = key;
  return element;
}
