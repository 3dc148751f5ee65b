// The globals that are made on first use, and the slow paths of globals.go.
const { stub, partial } = host.load("support");
const loadNodeModule = (name) => host.load("node")(name);
const defineHidden = (object, name, value) => Object.defineProperty(object, name, { value, writable: true, configurable: true });
const legacyCodes = { InvalidCharacterError: 5, AbortError: 20, TimeoutError: 23, DataCloneError: 25 };

const factories = {
  process: () => loadNodeModule("process"),
  console: () => loadNodeModule("console"),
  crypto: () => partial("crypto", { randomUUID: loadNodeModule("crypto").randomUUID }, "it", { functions: "getRandomValues", values: "subtle" }),
  structuredClone: () => host.load("clone"),
  queueMicrotask: () => (task) => void Promise.resolve().then(() => { task(); }),
  performance: () => partial("performance", { now: ((start) => () => Date.now() - (start ??= Date.now()))() }),
  navigator: () => partial("navigator", { userAgent: "Node.js/24" }, "it", { values: "hardwareConcurrency language languages platform locks" }),
  Intl: () => partial("Intl", { [Symbol.toStringTag]: "Intl", Collator: host.load("locale").Collator }, "it", {
    functions: "getCanonicalLocales supportedValuesOf DateTimeFormat NumberFormat PluralRules RelativeTimeFormat ListFormat Locale DisplayNames Segmenter DurationFormat",
  }),
  WebAssembly: () => partial("WebAssembly", {}),
  Atomics: () => partial("Atomics", {}),
  // Nothing is collected that a program could notice.
  WeakRef: () => class WeakRef {
    #target;
    constructor(target) {
      if (Object(target) !== target && typeof target !== "symbol") throw host.newBuiltinError("TypeError", "WeakRef: invalid target");
      this.#target = target;
    }
    deref() { return this.#target; }
    get [Symbol.toStringTag]() { return "WeakRef"; }
  },
  FinalizationRegistry: () => class FinalizationRegistry { register() {} unregister() { return false; } },
  DOMException: () => class DOMException extends Error {
    constructor(message = "", name = "Error") {
      super(message);
      defineHidden(this, "name", typeof name === "string" ? name : host.inexact("DOMException with options"));
    }
    get code() { return this.name === "Error" ? 0 : legacyCodes[this.name] ?? host.inexact(`the code of the DOMException ${this.name}`); }
    get [Symbol.toStringTag]() { return "DOMException"; }
  },
  SuppressedError() {
    class SuppressedError extends Error {
      constructor(error, suppressed, message) {
        super(message);
        defineHidden(defineHidden(this, "error", error), "suppressed", suppressed);
      }
    }
    defineHidden(SuppressedError.prototype, "name", "SuppressedError");
    return SuppressedError;
  },
};

function createGlobal(name) {
  if (Object.hasOwn(factories, name)) return factories[name]();
  if (name.startsWith("set") || name.startsWith("clear")) return host.load("timers")[name];
  if (name === "URL" || name === "URLSearchParams") return host.load("url")[name];
  return ["Buffer", "TextEncoder", "TextDecoder", "atob", "btoa"].includes(name) ? host.load("buffer")[name] : stub(name, "it");
}

// fromAsync takes as many promise jobs for each element as `for await` does.
async function fromAsync(source, transform, receiver) {
  const items = [];
  const isAsync = source[Symbol.asyncIterator] != null;
  if (!isAsync && source[Symbol.iterator] == null) {
    for (const item of Array.from(source)) items.push(transform ? await transform.call(receiver, await item, items.length) : await item);
    return items;
  }
  const iterator = source[isAsync ? Symbol.asyncIterator : Symbol.iterator]();
  const unwrap = ({ value, done }) => Promise.resolve(value).then((settled) => ({ value: settled, done }));
  for (let step; !(step = await (isAsync ? iterator.next() : unwrap(iterator.next()))).done; ) {
    items.push(transform ? await transform.call(receiver, step.value, items.length) : step.value);
  }
  return items;
}

// power is `**` of operands that are not both numbers.
function power(base, exponent) {
  [base, exponent] = [-(-base), -(-exponent)];
  return typeof base === "number" && typeof exponent === "number" ? host.power(base, exponent) : base ** exponent;
}

function preparePowerAssignment(object, key) {
  const base = object[key];
  return (exponent) => (object[key] = host.power(base, exponent));
}

// sortTypedArray is a top-down merge sort, as V8's is.
function sortTypedArray(array, compare) {
  const sort = (items) => {
    if (items.length < 2) return items;
    const [left, right] = [sort(items.slice(0, items.length >> 1)), sort(items.slice(items.length >> 1))];
    return items.map(() => (right.length === 0 || (left.length > 0 && !(compare(left[0], right[0]) > 0)) ? left : right).shift());
  };
  array.set(sort([...array]));
  return array;
}

return { createGlobal, fromAsync, power, preparePowerAssignment, sortTypedArray };
