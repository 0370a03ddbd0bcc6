import { h } from "../../lib/dom.js";
import { session } from "../../lib/session.js";
import { button, iconButton } from "../../ui/buttons.js";
import { checkbox, input } from "../../ui/fields.js";

const DAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];

function describeDays(days) {
  if (days.length === 7) return "Every day";
  const [first, last] = [Math.min(...days), Math.max(...days)];
  return days.length > 2 && last - first === days.length - 1
    ? `${DAYS[first]}–${DAYS[last]}`
    : days.map((day) => DAYS[day]).join(", ");
}

export const describeHours = (hours) =>
  hours
    .map(({ days, start, end }) => `${describeDays(days)} ${start.slice(0, 5)}–${end.slice(0, 5)}`)
    .join("; ") || "Always";

function period({ days, start, end }) {
  const time = (label, value) =>
    input(null, { type: "time", required: true, "aria-label": label, value: value.slice(0, 5) });
  const element = h(
    "div.period.stack.close",
    h(
      "div.row",
      DAYS.map((label, day) => checkbox(null, label, days.includes(day), day)),
    ),
    h(
      "div.row.tight",
      time("From", start),
      h("span.number", "to"),
      time("Until", end),
      iconButton("Remove these hours", "close", () => element.remove()),
    ),
  );
  return element;
}

/** Weekly hours. `read()` gives them as the service takes them. */
export function hoursEditor(hours) {
  const periods = h("div.stack.close", hours.map(period));
  const add = () => periods.append(period({ days: [0, 1, 2, 3, 4], start: "18:00", end: "07:00" }));
  const read = () =>
    [...periods.children].map((element) => {
      const [start, end] = [...element.querySelectorAll("[type=time]")].map(({ value }) => value);
      return {
        days: [...element.querySelectorAll(":checked")].map(({ value }) => Number(value)),
        start,
        end,
      };
    });
  const element = h(
    "fieldset.field",
    h("legend", `Hours (${session.time_zone})`),
    periods,
    h(
      "div.row",
      button("Add hours", add, { symbol: "plus" }),
      h("small.grow", "None means always. Hours may run past midnight."),
    ),
  );
  return { element, read };
}
