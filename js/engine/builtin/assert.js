// The assertions of node:assert that configuration uses.
const { partial } = host.load("support");

// getContent returns what an object holds besides its properties.
function getContent(value) {
  const tag = Object.prototype.toString.call(value).slice(8, -1);
  if (tag === "Object" || ArrayBuffer.isView(value) && tag !== "DataView") return undefined;
  if (tag === "Array") return value.length;
  if (tag === "RegExp") return `${value}/${value.lastIndex}`;
  return ["Date", "Number", "String", "Boolean"].includes(tag) ? value.valueOf() : host.inexact(`comparing instances of ${tag}`);
}

// haveSameEntries pairs each entry of a Map or Set with an equal one.
function haveSameEntries(a, b) {
  const unmatched = [...b.entries()];
  return a.size === b.size && [...a.entries()].every((entry) => {
    const index = unmatched.findIndex((other) => isDeepStrictEqual(entry, other));
    return index >= 0 && unmatched.splice(index, 1);
  });
}

function isDeepStrictEqual(a, b) {
  if (typeof a !== "object" || typeof b !== "object" || a === null || b === null || a === b) return Object.is(a, b);
  if (Object.getPrototypeOf(a) !== Object.getPrototypeOf(b)) return false;
  if (!(a instanceof Map || a instanceof Set ? haveSameEntries(a, b) : Object.is(getContent(a), getContent(b)))) return false;
  const getKeys = (object) => Reflect.ownKeys(object).filter((key) => Object.prototype.propertyIsEnumerable.call(object, key));
  const [keys, others] = [getKeys(a), new Set(getKeys(b))];
  return keys.length === others.size && keys.every((key) => others.has(key) && isDeepStrictEqual(a[key], b[key]));
}

class AssertionError extends Error {
  constructor() { host.deny("to construct an AssertionError: the engine lacks it"); }
  toString() { return `${this.name} [${this.code}]: ${this.message}`; }
}

// raise throws an AssertionError. Node words a generated message differently, and adds a diff to that of a comparison.
function raise(message, generated, operator, actual, expected) {
  if (message instanceof Error) throw message;
  const isExact = operator === "fail" || (message != null && generated === undefined);
  const error = isExact ? new Error(message ?? "Failed") : host.newBuiltinError("Error", message ?? generated ?? "The expression evaluated to a falsy value");
  Object.defineProperty(Object.setPrototypeOf(error, AssertionError.prototype), "name", { value: "AssertionError", writable: true, configurable: true });
  throw Object.assign(error, { generatedMessage: message == null, code: "ERR_ASSERTION", actual, expected, operator, diff: "simple" });
}

function createAssertion(operator, expectation, holds) {
  const { inspect } = host.load("format");
  return (a, b, message) => void (holds(a, b) || raise(message, `expected ${inspect(a)} ${expectation} ${inspect(b)}`, operator, a, b));
}

const common = {
  AssertionError,
  fail: (message) => raise(message, undefined, "fail"),
  strictEqual: createAssertion("strictEqual", "to be", Object.is),
  notStrictEqual: createAssertion("notStrictEqual", "not to be", (a, b) => !Object.is(a, b)),
  deepStrictEqual: createAssertion("deepStrictEqual", "to equal", isDeepStrictEqual),
  match: createAssertion("match", "to match", (text, pattern) => typeof text === "string" && pattern.test(text)),
};

function createModule(name, members) {
  const ok = (value, message) => void (value || raise(message, undefined, "==", value, true));
  return partial(name, Object.assign(ok, common, members, { ok }));
}

const isLooselyEqual = (a, b) => a == b || Object.is(a, b);
const strict = createModule("node:assert/strict", { equal: common.strictEqual, notEqual: common.notStrictEqual, deepEqual: common.deepStrictEqual });
const loose = createModule("node:assert", {
  strict, equal: createAssertion("==", "to equal", isLooselyEqual), notEqual: createAssertion("!=", "not to equal", (a, b) => !isLooselyEqual(a, b)),
});
return { isDeepStrictEqual, strict, loose };
