// Date.parse as V8 has it: ECMAScript's format first, and from where that stops, its legacy grammar.
const months = "jan feb mar apr may jun jul aug sep oct nov dec".split(" ");
const zoneHours = { __proto__: null, ut: 0, utc: 0, z: 0, gmt: 0, edt: -4, est: -5, cdt: -5, cst: -6, mdt: -6, mst: -7, pdt: -7, pst: -8 };
const isoDate = /^(\d{4}|(?!-0{6})[+-]\d{6})(?!\d)(?:(-)(?:(0[1-9]|1[0-2])(?!\d)(?:(-)(?:(0[1-9]|[12]\d|3[01])(?!\d))?)?)?)?/;
const isoTime = /^(\d\d):([0-5]\d)(?::([0-5]\d)(?:\.(\d+))?)?(?:([zZ])|([+-])([01]\d|2[0-3]):?([0-5]\d))?$/;
const isWord = (token) => /^[^\0-@\s]/.test(token ?? "");
const isNumber = (token) => /^\d/.test(token ?? "");
const isSign = (token) => token === "+" || token === "-";
const isDay = (number) => number >= 1 && number <= 31;
// A numeral has at most nine significant digits.
const toNumber = (digits) => +digits.replace(/^0+/, "").slice(0, 9);
const toMilliseconds = (digits) => Math.trunc(digits.length < 3 ? +digits.padEnd(3, "0") : toNumber(digits) / Number(`1e${Math.min(digits.length, 9) - 3}`));

// tokenize returns numerals, words in lower case, single characters, and "(" for a whole comment.
function tokenize(text) {
  const tokens = [];
  let depth = 0;
  for (const token of text.match(/\d+|[^\0-@\s]+|[^]/g) ?? []) {
    if (depth === 0) tokens.push(token.replace(/[A-Z]/g, (letter) => letter.toLowerCase()));
    if (token === "(" || (token === ")" && depth > 0)) depth += token === "(" ? 1 : -1;
  }
  return tokens;
}

// readLegacy adds what the tokens say to fields, and reports whether they are well-formed.
function readLegacy(tokens, fields) {
  const { day, time } = fields;
  const skip = (token) => tokens[0] === token && Boolean(tokens.shift());
  const fitsTime = (number) => time.length > 0 && number < [0, 60, 60, 1000, 0][time.length];
  const endTime = (...numbers) => time.push(...numbers, 0, 0) && (time.length = 4);
  for (let hasNumber = day.length > 0; tokens.length > 0; ) {
    const token = tokens.shift();
    if (isNumber(token)) {
      const number = toNumber(token);
      hasNumber = true;
      if (skip(":")) {
        if (skip(":") ? time.push(number, 0) > 2 : (skip("."), time.push(number) > 4)) return false;
      } else if (skip(".") && fitsTime(number)) {
        if (!isNumber(tokens[0])) return false;
        endTime(number, toMilliseconds(tokens.shift()));
      } else if (fields.zoneHour !== undefined && fields.zoneMinute === undefined && number < 60) {
        fields.zoneMinute = number;
      } else if (fitsTime(number)) {
        if (endTime(number) && tokens.length > 0 && !/^[\sz+-]$/.test(tokens[0])) return false;
      } else if (skip("-"), day.push(number) > 3) {
        return false;
      }
    } else if (isWord(token)) {
      if ((token === "am" || token === "pm") && time.length > 0) {
        fields.hourOffset = token === "am" ? 0 : 12;
      } else if (months.includes(token.slice(0, 3))) {
        fields.month = months.indexOf(token.slice(0, 3)) + 1;
        skip("-");
      } else if (token in zoneHours && hasNumber) {
        Object.assign(fields, { zoneSign: zoneHours[token] < 0 ? -1 : 1, zoneHour: Math.abs(zoneHours[token]), zoneMinute: 0 });
      } else if (hasNumber || isNumber(tokens[0])) {
        return false;
      }
    } else if (isSign(token) && ((fields.zoneHour === 0 && fields.zoneMinute === 0) || time.length > 0)) {
      const digits = isNumber(tokens[0]) ? tokens.shift() : "";
      const number = toNumber(digits);
      [hasNumber, fields.zoneSign] = [true, token === "-" ? -1 : 1];
      if (tokens[0] !== ":" && (digits.length < 1 || digits.length > 4)) return false;
      [fields.zoneHour, fields.zoneMinute] = tokens[0] === ":" ? [number] : digits.length < 3 ? [number, 0] : [Math.trunc(number / 100), number % 100];
    } else if ((isSign(token) || token === ")") && hasNumber) {
      return false;
    }
  }
  return true;
}

// readFields returns the fields of a date, or undefined if text is malformed.
function readFields(text) {
  const [prefix = "", year, , month, , day] = isoDate.exec(text) ?? [];
  const fields = { day: [year, month, day].filter(Boolean).map(Number), time: [] };
  const rest = text.slice(prefix.length);
  const isComplete = prefix !== "" && !prefix.endsWith("-");
  if (isComplete && rest === "") return { ...fields, isISO: true, zoneSign: 1 };
  if (!isComplete || !/^[tT](?![^\0-@\s])/.test(rest)) return readLegacy(tokenize(rest.replace(/^-0{6}(?!\d)/, prefix ? "$&" : "-")), fields) ? fields : undefined;
  const [matched, hour, minute, second = 0, fraction = "0", utc, sign, zoneHour = 0, zoneMinute = 0] = isoTime.exec(rest.slice(1)) ?? [];
  if (!matched || (hour === "24" && toNumber(fraction) > 0)) return undefined;
  const zoneSign = utc || sign ? (sign === "-" ? -1 : 1) : undefined;
  return { ...fields, isISO: true, time: [+hour, +minute, +second, toMilliseconds(fraction)], zoneSign, zoneHour: +zoneHour, zoneMinute: +zoneMinute };
}

function parse(_receiver, value) {
  const fields = readFields(`${value}`.split("\0")[0]);
  if (fields === undefined || fields.day.length === 0) return NaN;
  const [first, second = 1, third = 1] = fields.day;
  const startsWithYear = fields.isISO || !isDay(first);
  let [year, month, day] = fields.month === undefined
    ? startsWithYear ? [first, second, third] : [third, first, second]
    : startsWithYear ? [first, fields.month, second] : [second, fields.month, first];
  if (!fields.isISO && year >= 0 && year < 100) year += year < 50 ? 2000 : 1900;
  let [hours = 0, minutes = 0, seconds = 0, milliseconds = 0] = fields.time;
  if (fields.hourOffset !== undefined) hours = hours > 12 ? NaN : (hours % 12) + fields.hourOffset;
  const isTime = (hours < 24 && minutes < 60 && seconds < 60 && milliseconds < 1000) || (hours === 24 && minutes + seconds + milliseconds === 0);
  const { zoneSign, zoneHour = 0, zoneMinute = 0 } = fields;
  const zoneSeconds = (zoneHour * 3600 + zoneMinute * 60) % 2 ** 32;
  if (!isTime || month < 1 || month > 12 || !isDay(day) || zoneSeconds >= 2 ** 31) return NaN;
  // The calendar repeats every 400 years. Date.UTC would misread a year below 100, and clip before the zone applies.
  const cycles = Math.floor(year / 400) - 5;
  const local = Date.UTC(year - 400 * cycles, month - 1, day, hours, minutes, seconds, milliseconds) + cycles * 146097 * 864e5;
  return new Date(zoneSign === undefined ? host.convertLocalTime(local) : local - zoneSign * zoneSeconds * 1000).getTime();
}

// toTimeValue converts the one argument of `new Date`.
function toTimeValue(value) {
  if (Object(value) === value) value = Symbol.toPrimitive in value ? value[Symbol.toPrimitive]("default") : Date.prototype[Symbol.toPrimitive].call(value, "number");
  return typeof value === "string" ? parse(undefined, value) : +value;
}

return { parse, toTimeValue };
