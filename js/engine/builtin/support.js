// What the Go side of the engine calls.
const { apply, getPrototypeOf } = Reflect;
const { keys, fromEntries } = Object;
const { isArray } = Array;
const { next, throw: raise } = getPrototypeOf(function* () {}).prototype;
const stubs = new WeakMap();

// A stub stands for something that the engine lacks, so that a package can import it and load.
// Only a package that is loading may read the members of one, or make the few calls that cannot fail.
function stub(name, lacking) {
  const refuse = () => host.deny(`${name}: the engine lacks ${lacking}`);
  const inert = (suffix) => (host.loadingPackage() ? stub(name + suffix, lacking) : refuse());
  const proxy = new Proxy(function () {}, {
    get(target, key) {
      if (key === "prototype" && host.loadingPackage()) return target.prototype;
      if (key === Symbol.hasInstance) return () => false;
      return typeof key === "symbol" || name.endsWith(")") ? refuse() : inert(`.${key}`);
    },
    apply: () => (/\.(homedir|tmpdir|cwd|bind|register)$/.test(name) ? inert("()") : refuse()),
    construct: () => inert("()"),
    has: refuse, set: refuse, ownKeys: refuse, deleteProperty: refuse, defineProperty: refuse, getOwnPropertyDescriptor: refuse,
  });
  stubs.set(proxy, refuse);
  return proxy;
}

// partial returns an object with those members, which refuses to be asked for any other. If inventory
// lists the other members that Node has, a feature test gets Node's answer: one of its functions is a
// stub, one of its values is refused, and any other name is absent.
function partial(name, members, lacking = "it", inventory) {
  const lists = (names, key) => names?.split(" ").includes(key);
  const isAbsent = (key) => typeof key === "symbol" || key === "then" || key === "__esModule" || key === "toJSON" ||
    (inventory !== undefined && key !== "default" && !lists(inventory.functions, key) && !lists(inventory.values, key));
  const proxy = new Proxy(members, {
    get(target, key) {
      if (key in target || isAbsent(key)) return target[key];
      if (key === "default") return proxy;
      const missing = stub(`${name}.${key}`, lacking);
      return host.loadingPackage() || lists(inventory?.functions, key) ? missing : stubs.get(missing)();
    },
    set: (target, key, value) => Reflect.set(target, key, value),
    has: (target, key) => key in target || (!isAbsent(key) && (inventory !== undefined || host.loadingPackage() || proxy[key])),
    getOwnPropertyDescriptor: (target, key) =>
      Reflect.getOwnPropertyDescriptor(target, key) ??
      (key in target || isAbsent(key) || host.isCalledByPackage() ? undefined : host.inexact(`whether ${name} has the property ${key}`)),
    ownKeys: (target) => (host.loadingPackage() ? Reflect.ownKeys(target) : stubs.get(proxy)()),
  });
  stubs.set(proxy, () => host.deny(`${name} as a value: the engine lacks part of it`));
  return proxy;
}

function classOf(object) {
  const name = getPrototypeOf(object)?.constructor?.name;
  return typeof name === "string" ? name : "";
}

// refersTo reports whether member is an instance that holds entity, as an attribute reference does.
function refersTo(member, entity) {
  if (typeof member !== "object" || member === null || isArray(member) || getPrototypeOf(member) === Object.prototype) return false;
  return keys(member).some((key) => member[key] === entity || (member[key] instanceof WeakRef && member[key].deref() === entity));
}

// listWrittenKeys is js.Live's WrittenKeys.
function listWrittenKeys(value) {
  const visible = keys(value);
  if (!host.entityMarkers.some((marker) => Symbol.for(marker) in Object(value))) return visible;
  const hidden = ["entityType", "props", "attributes"].filter((key) => !visible.includes(key) && value[key] !== undefined);
  return hidden.includes("props") ? [...visible.filter((key) => !refersTo(value[key], value)), ...hidden] : [...visible, ...hidden];
}

// content returns [what JSON.stringify sees in value], or else names a value that it would corrupt.
function content(value) {
  if (typeof value !== "object") return `a ${typeof value}`;
  if (isArray(value)) {
    if (value.length > 2 ** 24) return `an array of length ${value.length}`;
    return [Array.from({ length: value.length }, (_, i) => value[i])];
  }
  for (const box of [Number, String, Boolean]) if (value instanceof box) return [value.valueOf()];
  if (value instanceof Date) return "an invalid Date";
  const opaque = [Map, Set, WeakMap, WeakSet, RegExp, Error, Promise, ArrayBuffer, Symbol, BigInt];
  if (opaque.some((type) => value instanceof type) || ArrayBuffer.isView(value) || value[Symbol.toStringTag] === "WeakRef") {
    return `an instance of ${classOf(value)}`;
  }
  const names = listWrittenKeys(value);
  if (names.length === 0 && Symbol.iterator in value) return "an iterator";
  return [fromEntries(names.map((key) => [key, value[key]]))];
}

// parts returns all that tells one live value from another of its class.
function parts(value) {
  if (Object(value) !== value) return { "[[value]]": String(value) };
  const own = fromEntries(Object.getOwnPropertyNames(value).filter((key) => key !== "stack" || !(value instanceof Error)).map((key) => [key, value[key]]));
  if (value instanceof Map || value instanceof Set) own["[[entries]]"] = [...value];
  if (value instanceof Date || value instanceof Number || value instanceof Boolean) own["[[value]]"] = value.valueOf();
  if (value instanceof RegExp || value[Symbol.toStringTag] === "URL") own["[[value]]"] = String(value);
  return own;
}

function applyToJSON(value, key) {
  const method = value.toJSON;
  if (typeof method !== "function" || (value instanceof Date && isNaN(value))) return value;
  return apply(method, value, [key]);
}

function describe(thrown) {
  host.setReporting(true);
  return host.removeMarkers(thrown instanceof Error ? `${thrown.name}: ${thrown.message}` : `uncaught ${host.load("format").inspect(thrown)}`);
}

// drive runs the body of a module that yields where its source awaits.
function drive(body, fulfilled, rejected) {
  (async () => {
    for (let resume = next, value; ; ) {
      let step;
      try {
        step = apply(resume, body, [value]);
      } catch (error) {
        return rejected(error);
      }
      if (step.done) return fulfilled(step.value);
      try {
        [resume, value] = [next, await step.value];
      } catch (error) {
        [resume, value] = [raise, error];
      }
    }
  })();
}

return {
  keys, listWrittenKeys, classOf, content, applyToJSON, describe, drive, stub, partial,
  parts,
  notData: host.notData,
  // A value of a host that is not loaded can be held, but not looked at.
  opaque: () => new Proxy({}, new Proxy({}, { get: () => host.notData })),
  enter(task) { task(); },
  idle() {},
  createConstructor: (construct) => function (...args) { return apply(construct, new.target, args); /* [native code] */ },
  toText: (value, added) => (added ? value + "" : `${value}`),
  step: (body) => apply(next, body, []).value,
  inheritRefusal: (value, original) => (stubs.has(original) && stubs.set(value, stubs.get(original)), value),
  isStub: (value) => stubs.has(value),
  refuseStub: (value) => stubs.get(value)?.(),
  nodeModule: (name) => host.load("node")(name),
};
