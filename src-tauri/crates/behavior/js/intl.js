// Collation, case, numbers and dates. Everything else is refused by name.
import { dateFormatter, joinParts } from "./date-format.js";
import { unsupported } from "./errors.js";
import { host } from "./host.js";
import { firstLocale, requireOptions } from "./locale.js";
import { numberFormatter } from "./number-format.js";

const COLLATOR_OPTIONS = {
  usage: ["sort"],
  sensitivity: ["base", "accent", "case", "variant"],
  numeric: [true, false],
  caseFirst: ["upper", "lower", "false"],
  ignorePunctuation: [true, false],
};
const MISSING = "DisplayNames DurationFormat ListFormat Locale PluralRules RelativeTimeFormat Segmenter";

/**
 * @param {unknown} [locales]
 * @param {Intl.CollatorOptions} options
 */
function Collator(locales, options = {}) {
  const locale = firstLocale(locales);
  requireOptions("Comparing text", options, COLLATOR_OPTIONS);
  if (/-u-/i.test(locale)) throw unsupported(`The locale extension in "${locale}"`, "Pass options instead.");
  const { sensitivity = "variant", numeric = false, caseFirst = "false", ignorePunctuation = false } = options;
  return {
    /**
     * @param {unknown} left
     * @param {unknown} right
     */
    compare: (left, right) =>
      host.compare(
        `${left}`.toWellFormed(),
        `${right}`.toWellFormed(),
        locale,
        sensitivity,
        numeric,
        caseFirst,
        ignorePunctuation,
      ),
    ...refusals("Intl.Collator", "resolvedOptions"),
  };
}

/**
 * @param {unknown} [locales]
 * @param {Intl.NumberFormatOptions} [options]
 */
function NumberFormat(locales, options) {
  return {
    format: numberFormatter(locales, options),
    ...refusals("Intl.NumberFormat", "formatToParts formatRange resolvedOptions"),
  };
}

/**
 * @param {unknown} [locales]
 * @param {Intl.DateTimeFormatOptions} [options]
 */
function DateTimeFormat(locales, options) {
  const partsOf = dateFormatter("either", locales, options);
  // A wrong time zone is an error here, which is how programs test for one.
  partsOf(0);
  /** @param {Date | number} time */
  function formatToParts(time = Date.now()) {
    const date = new Date(Number(time));
    if (Number.isNaN(date.getTime())) throw new RangeError("Invalid time value");
    return partsOf(date.getTime());
  }
  return {
    formatToParts,
    format: (/** @type {Date | number | undefined} */ time) => joinParts(formatToParts(time)),
    ...refusals("Intl.DateTimeFormat", "formatRange resolvedOptions"),
  };
}

/**
 * @param {string} owner
 * @param {string} names Separated by spaces.
 */
function refusals(owner, names) {
  const refusal = (/** @type {string} */ name) =>
    // A function, since an arrow could not be called with `new`.
    function refuse() {
      throw unsupported(
        `${owner}.${name}`,
        "There is only compare() on Collator, format() on NumberFormat, and format() and formatToParts() on DateTimeFormat.",
      );
    };
  return Object.fromEntries(names.split(" ").map((name) => [name, refusal(name)]));
}

export { namespace as Intl };

const namespace = {
  Collator,
  NumberFormat,
  DateTimeFormat,
  ...refusals("Intl", `${MISSING} getCanonicalLocales supportedValuesOf`),
};

/** @param {"date" | "time" | "both"} needs */
function dateMethod(needs) {
  /** @type {(date: Date, locales?: unknown, options?: object) => string} */
  return (date, locales, options) =>
    Number.isNaN(date.getTime()) ? "Invalid Date" : joinParts(dateFormatter(needs, locales, options)(date.getTime()));
}

export const dateMethods = {
  toLocaleString: dateMethod("both"),
  toLocaleDateString: dateMethod("date"),
  toLocaleTimeString: dateMethod("time"),
};

export const numberMethods = {
  /** @type {(number: number | bigint, locales?: unknown, options?: object) => string} */
  toLocaleString: (number, locales, options) => numberFormatter(locales, options)(number.valueOf()),
};

export const listMethods = {
  /** @type {(list: ArrayLike<{ toLocaleString(...settings: unknown[]): string }>, ...settings: unknown[]) => string} */
  toLocaleString: (list, ...settings) => Array.from(list, (item) => item?.toLocaleString(...settings)).join(","),
};

/** @type {Record<string, (text: unknown, locales?: unknown) => string>} */
export const stringMethods = {
  toLocaleLowerCase: (text, locales) => host.changeCase(`${text}`.toWellFormed(), firstLocale(locales), false),
  toLocaleUpperCase: (text, locales) => host.changeCase(`${text}`.toWellFormed(), firstLocale(locales), true),
};
