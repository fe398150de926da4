// Amounts of money, as they are shown and as people type them. An amount is in the currency's smallest unit.

/** @param {string} currency @param {"symbol" | "narrowSymbol"} [currencyDisplay] */
const formatOf = (currency, currencyDisplay) =>
  new Intl.NumberFormat("en-US", { style: "currency", currency, currencyDisplay });

/** @param {string} currency */
const decimalsOf = (currency) => formatOf(currency).resolvedOptions().maximumFractionDigits ?? 2;

/** `$48.00`. @param {number} amount @param {string} currency */
export function money(amount, currency) {
  return formatOf(currency).format(amount / 10 ** decimalsOf(currency));
}

/** `48.00`, for a form. @param {number} amount @param {string} currency */
export function figure(amount, currency) {
  return (amount / 10 ** decimalsOf(currency)).toFixed(decimalsOf(currency));
}

/** In `1,000` the comma groups thousands, as the app writes them. `1.000` fits none of these, and is refused. */
const NOTATIONS = [
  /^(\d*)(?:[.,](\d{0,2}))?$/, // 1000.50 and 10,50
  /^([1-9]\d{0,2}(?:,\d{3})+)(?:\.(\d{1,2}))?$/, // 1,000.50
  /^([1-9]\d{0,2}(?:\.\d{3})+),(\d{1,2})$/, // 1.000,50
  /^([1-9]\d{0,2}(?:[ '’]\d{3})+)(?:[.,](\d{1,2}))?$/, // 1 000,50
];

/** @param {string | undefined} text @param {string} currency */
export function parseAmount(text = "", currency) {
  const code = currency.toUpperCase();
  const decimals = decimalsOf(currency);
  const example = `such as ${figure(1250, currency)}`;
  // NFKC turns wide digits and no-break spaces into plain ones.
  const plain = text.normalize("NFKC").trim();
  if (/^\D*[-−]/.test(plain)) throw new Error("Enter an amount above zero.");

  const [, before = "", number = "", after = ""] = /^([^\d.,]*)([\d.,](?:.*[\d.,])?)([^\d.,]*)$/.exec(plain) ?? [];
  const [, whole, fraction = ""] = NOTATIONS.map((notation) => notation.exec(number)).find(Boolean) ?? [];
  if (whole === undefined || !/\d/.test(number) || fraction.replace(/0+$/, "").length > decimals) {
    const places = decimals === 0 ? "no decimals" : `at most ${decimals} decimals`;
    throw new Error(`“${text.trim()}” is no amount in ${code}. Enter a number with ${places}, ${example}.`);
  }
  const foreign = [before.trim(), after.trim()].find((sign) => sign && !signsOf(currency).includes(sign.toUpperCase()));
  if (foreign) throw new Error(`This amount is in ${code}, which “${foreign}” does not stand for.`);

  const amount = Number(whole.replace(/\D/g, "") + fraction.padEnd(decimals, "0").slice(0, decimals));
  if (amount === 0) throw new Error("Enter an amount above zero.");
  if (!Number.isSafeInteger(amount)) throw new Error("This amount is too large.");
  return amount;
}

/** `CAD`, `CA$` and `$`. @param {string} currency */
function signsOf(currency) {
  const symbols = [formatOf(currency, "symbol"), formatOf(currency, "narrowSymbol")].map((format) =>
    format.formatToParts(1).find(({ type }) => type === "currency"),
  );
  return [currency, ...symbols.map((part) => part?.value ?? currency)].map((sign) => sign.toUpperCase());
}
