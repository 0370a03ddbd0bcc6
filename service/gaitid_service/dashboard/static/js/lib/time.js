// Times are shown and typed in the site's time zone, wherever the browser is.

import { h } from "./dom.js";

let formats;

export function useTimeZone(timeZone) {
  const format = (options, locale) => new Intl.DateTimeFormat(locale, { timeZone, ...options });
  const clock = { hour: "2-digit", minute: "2-digit", second: "2-digit", hourCycle: "h23" };
  formats = {
    clock: format(clock),
    day: format({ day: "numeric", month: "short" }),
    date: format({ dateStyle: "medium" }),
    sortable: format({ year: "numeric", month: "2-digit", day: "2-digit", ...clock }, "sv"),
  };
}

/** From Unix seconds or ISO 8601. */
const toDate = (time) => new Date(typeof time === "number" ? time * 1000 : time);

export const now = () => Date.now() / 1000;
export const clock = (time) => formats.clock.format(toDate(time));
export const date = (time) => formats.date.format(toDate(time));
export const dateAndClock = (time) => `${date(time)}, ${clock(time)}`;

/** The time of day, with the day unless that is today. */
export function moment(time) {
  const day = date(time) === date(now()) ? "" : `${formats.day.format(toDate(time))}, `;
  return day + clock(time);
}

export const when = (time) =>
  time != null &&
  h("time", { datetime: toDate(time).toISOString(), title: dateAndClock(time) }, moment(time));

/** The value of a datetime-local input. */
export const toInput = (time) => formats.sortable.format(toDate(time)).replace(" ", "T").slice(0, 16);

export function fromInput(text) {
  const asUtc = (value) => Date.parse(`${value}Z`) / 1000;
  const correct = (guess) => guess + asUtc(text) - asUtc(toInput(guess));
  return correct(correct(asUtc(text))); // twice, since the offset may differ on either side of the guess
}
