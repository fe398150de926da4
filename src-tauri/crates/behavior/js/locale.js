// What the locale-aware functions share: reading a locale and options, and refusing the ones they cannot honour.
import { unsupported } from "./errors.js";

/** @param {unknown} locales */
export function firstLocale(locales) {
  const locale = (Array.isArray(locales) ? locales[0] : locales) ?? "en-US";
  if (typeof locale !== "string" || !/^([a-z]{2,3}|[a-z]{5,8})(-[a-z\d]{1,8})*$/i.test(locale)) {
    throw new RangeError(`Incorrect locale information provided: ${locale}`);
  }
  return locale === "default" ? "en-US" : locale;
}

/**
 * @param {string} what
 * @param {object} options
 * @param {Record<string, unknown[]>} allowed For each supported option, its supported values.
 */
export function requireOptions(what, options, allowed) {
  for (const [name, value] of Object.entries(options)) {
    if (value === undefined || name === "localeMatcher" || allowed[name]?.includes(value)) continue;
    const instead = allowed[name]
      ? `Use one of ${allowed[name].join(", ")}.`
      : `Use ${Object.keys(allowed).join(", ")}.`;
    throw unsupported(`${what} with ${name}: ${JSON.stringify(value)}`, instead);
  }
}
