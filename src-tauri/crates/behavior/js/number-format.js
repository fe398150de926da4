import { host } from "./host.js";
import { firstLocale, requireOptions } from "./locale.js";

const DIGIT_COUNTS = Array.from({ length: 21 }, (_, count) => count);
const OPTIONS = {
  style: ["decimal", "currency", "percent"],
  currencyDisplay: ["symbol", "narrowSymbol", "code"],
  useGrouping: [true, false],
  minimumIntegerDigits: DIGIT_COUNTS.slice(1),
  minimumFractionDigits: DIGIT_COUNTS,
  maximumFractionDigits: DIGIT_COUNTS,
};

/**
 * @param {unknown} [locales]
 * @param {Intl.NumberFormatOptions} options
 * @returns {(value: unknown) => string}
 */
export function numberFormatter(locales, { currency, ...given } = {}) {
  const locale = firstLocale(locales);
  requireOptions("Formatting a number", given, OPTIONS);
  if (given.style === "currency" && !currency) throw new TypeError("Currency code is required with currency style.");
  const options = JSON.stringify({ ...given, currency });
  return (value) => {
    const number = typeof value === "bigint" ? value : Number(value);
    return host.formatNumber(locale, options, Object.is(number, -0) ? "-0" : String(number));
  };
}
