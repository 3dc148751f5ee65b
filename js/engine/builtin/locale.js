// The locale methods, for the inputs on which English settles the answer without Unicode's tables.

// checkOptions returns the options, and refuses them unless each is among the known.
function checkOptions(name, simple, locale, options = {}, known = {}) {
  const english = locale === undefined || locale === "en" || locale === "en-US";
  const plain = Object(options) === options && Object.getPrototypeOf(options) === Object.prototype;
  const isSupported = plain && Object.entries(options).every(([key, value]) => value === undefined || known[key]?.includes?.(value));
  if (!simple || !english || !isSupported) host.inexact(`\`${name}\` with this value, locale or option`);
  return options;
}

const compare = (a, b) => (a > b) - (a < b);
const collatorOptions = { numeric: [true, false], sensitivity: ["base", "accent", "case", "variant"] };

function localeCompare(text, other, locale, options) {
  const texts = [`${text}`, `${other}`];
  const isCollated = host.isCollated(texts[0] + texts[1]);
  if (isCollated && locale === undefined && options === undefined) return host.compareInEnglish(texts[0], texts[1]); // the usual call
  const { numeric, sensitivity } = checkOptions("localeCompare", isCollated, locale, options, collatorOptions);
  const ignoresCase = sensitivity === "base" || sensitivity === "accent";
  if (!numeric) return host.compareInEnglish(...(ignoresCase ? texts.map((whole) => whole.toLowerCase()) : texts));
  const [a, b] = texts.map((whole) => whole.match(/\d{1,250}|[^]/g) ?? []);
  // Letters and marks decide first, and only then case, with lower before upper.
  let byCase = 0;
  for (let i = 0; i < a.length && i < b.length; i++) {
    const [x, y] = [a[i], b[i]];
    if (x === y) continue;
    if (x.length === 250 || y.length === 250) host.inexact("`localeCompare` of so long a number");
    if (/\d/.test(x) && /\d/.test(y)) {
      if (BigInt(x) !== BigInt(y)) return compare(BigInt(x), BigInt(y));
    } else if (x.toLowerCase() !== y.toLowerCase()) {
      return host.compareInEnglish(x[0], y[0]);
    } else {
      byCase ||= compare(y, x);
    }
  }
  return compare(a.length, b.length) || (ignoresCase ? 0 : byCase);
}

function Collator(locale, options) {
  const fixed = { ...checkOptions("Intl.Collator", true, locale, options, collatorOptions) };
  return host.load("support").partial("an Intl.Collator", { compare: (a, b) => localeCompare(a, b, locale, fixed) });
}

const digitCounts = Array.from({ length: 21 }, (_, i) => i);
const numberFormatOptions = { minimumFractionDigits: digitCounts, maximumFractionDigits: digitCounts, useGrouping: [true, false] };

// A number is rounded as it is printed, with halves away from zero: 1.005 has the two digits 1.01.
function toLocaleString(value, locale, options) {
  const number = +value;
  const [, whole, fraction = ""] = /^(\d+)(?:\.(\d+))?$/.exec(Math.abs(number)) ?? [];
  const chosen = checkOptions("toLocaleString", whole !== undefined, locale, options, numberFormatOptions);
  const { minimumFractionDigits: minDigitCount = 0, maximumFractionDigits: maxDigitCount = Math.max(minDigitCount, 3), useGrouping = true } = chosen;
  if (maxDigitCount < minDigitCount) throw host.newBuiltinError("RangeError", "maximumFractionDigits is less than minimumFractionDigits");
  const scaled = (BigInt(whole + fraction.padEnd(maxDigitCount + 1, "0").slice(0, maxDigitCount + 1)) + 5n) / 10n;
  const digits = `${scaled}`.padStart(maxDigitCount + 1, "0");
  const before = digits.slice(0, digits.length - maxDigitCount).replace(/\B(?=(\d{3})+$)/g, useGrouping ? "," : "");
  const after = digits.slice(digits.length - maxDigitCount).replace(/0+$/, "").padEnd(minDigitCount, "0");
  return (number < 0 || Object.is(number, -0) ? "-" : "") + before + (after && `.${after}`);
}

return {
  localeCompare,
  Collator,
  toLocaleString,
  toLocaleLowerCase: (text, locale) => checkOptions("toLocaleLowerCase", true, locale) && `${text}`.toLowerCase(),
  toLocaleUpperCase: (text, locale) => checkOptions("toLocaleUpperCase", true, locale) && `${text}`.toUpperCase(),
};
