import { host } from "./host.js";
import { firstLocale, requireOptions } from "./locale.js";

const NUMERIC = ["numeric", "2-digit"];
const NAMED = ["long", "short", "narrow"];
const STYLES = ["full", "long", "medium", "short"];
const OPTIONS = {
  weekday: NAMED,
  year: NUMERIC,
  month: [...NUMERIC, ...NAMED],
  day: NUMERIC,
  hour: NUMERIC,
  minute: NUMERIC,
  second: NUMERIC,
  hour12: [true, false],
  hourCycle: ["h12", "h23"],
  timeZoneName: ["short", "long", "shortOffset", "longOffset"],
  dateStyle: STYLES,
  timeStyle: STYLES,
  calendar: ["gregory"],
};

/** @typedef {Intl.DateTimeFormatOptions} Options */
/** @type {Options} */
const WHOLE_DATE = { year: "numeric", month: "numeric", day: "numeric" };
/** @type {Options} */
const WHOLE_TIME = { hour: "numeric", minute: "numeric", second: "numeric" };

/**
 * @param {"date" | "time" | "both" | "either"} needs What is shown when the options name no field of that kind.
 * @param {unknown} [locales]
 * @param {Options} options
 * @returns {(time: number) => Intl.DateTimeFormatPart[]}
 */
export function dateFormatter(needs, locales, { timeZone, ...given } = {}) {
  const locale = firstLocale(locales);
  requireOptions("Formatting a date", given, OPTIONS);
  const hasDate = given.weekday || given.year || given.month || given.day;
  const hasTime = given.hour || given.minute || given.second;
  const hasStyle = given.dateStyle || given.timeStyle;
  const hasOtherStyle = needs === "date" ? given.timeStyle : needs === "time" && given.dateStyle;
  if (hasOtherStyle || (hasStyle && (hasDate || hasTime || given.timeZoneName))) {
    throw new TypeError("Invalid option: dateStyle and timeStyle cannot be used here");
  }
  const addsDate = needs === "date" ? !hasDate : needs !== "time" && !hasDate && !hasTime;
  const addsTime = needs === "time" ? !hasTime : needs === "both" && !hasDate && !hasTime;
  const options = JSON.stringify({
    ...given,
    ...(addsDate && !hasStyle && WHOLE_DATE),
    ...(addsTime && !hasStyle && WHOLE_TIME),
    hour12: given.hour12 ?? (given.hourCycle && given.hourCycle === "h12"),
    timeZone,
  });
  return (time) => JSON.parse(host.formatDate(locale, options, time));
}

/** As in Node, the narrow space before AM and PM is a plain one. */
export function joinParts(/** @type {Intl.DateTimeFormatPart[]} */ parts) {
  return parts.map((part) => part.value.replaceAll("\u202f", " ")).join("");
}
