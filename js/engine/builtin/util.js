// node:util.
const { partial, stub, isStub } = host.load("support");
const promisifyCustom = Symbol.for("nodejs.util.promisify.custom");
const hasType = (...types) => (value) => types.includes(host.getInternalType(value));
const hasTag = (tag) => (value) => Object.prototype.toString.call(value) === `[object ${tag}]`;
const isBoxed = (tag) => (value) => hasType("primitiveValueObject", "stringObject")(value) && (tag === undefined || hasTag(tag)(value));

const types = {
  isDate: hasType("dateObject"), isRegExp: hasType("regexpObject"), isMap: hasType("mapObject"), isSet: hasType("setObject"),
  isWeakMap: hasType("weakMapObject"), isWeakSet: hasType("weakSetObject"), isPromise: hasType("Promise"), isNativeError: hasType("errorObject"),
  isArrayBuffer: hasType("arrayBufferObject"), isAnyArrayBuffer: hasType("arrayBufferObject"), isSharedArrayBuffer: () => false,
  isTypedArray: hasType("typedArrayObject"), isDataView: hasType("dataViewObject"), isArrayBufferView: ArrayBuffer.isView,
  isUint8Array: (value) => ArrayBuffer.isView(value) && hasTag("Uint8Array")(value),
  isProxy: (value) => host.isProxy(value) && !isStub(value),
  isBoxedPrimitive: isBoxed(), isNumberObject: isBoxed("Number"), isStringObject: isBoxed("String"), isBooleanObject: isBoxed("Boolean"),
};

// inspectExactly returns Node's text for a primitive other than a string that needs escapes.
function inspectExactly(value) {
  if (typeof value === "string" && /^[ -&(-[\]-~]{0,70}$/.test(value)) return `'${value}'`;
  if (Object(value) === value || typeof value === "string") host.inexact("util.inspect or util.format of this value");
  return Object.is(value, -0) ? "-0" : typeof value === "bigint" ? `${value}n` : String(value);
}

function promisify(original) {
  if (isStub(original)) return original;
  if (original === setTimeout || original === setImmediate) return host.load("node")("timers/promises")[original.name];
  return original[promisifyCustom] ?? function (...args) {
    return new Promise((resolve, reject) => original.call(this, ...args, (error, value) => (error ? reject(error) : resolve(value))));
  };
}

function inherits(child, parent) {
  Object.defineProperty(child, "super_", { value: parent, writable: true, configurable: true });
  Object.setPrototypeOf(child.prototype, parent.prototype);
}

const inspect = (value, ...options) => (options.length === 0 ? inspectExactly(value) : host.inexact("util.inspect with options"));

return {
  get TextEncoder() { return TextEncoder; },
  get TextDecoder() { return TextDecoder; },
  types: partial("node:util.types", types),
  format: (...args) => host.load("format").format(args, inspectExactly),
  inspect: Object.assign(inspect, { custom: Symbol.for("nodejs.util.inspect.custom") }),
  isDeepStrictEqual: (a, b) => host.load("assert").isDeepStrictEqual(a, b),
  isArray: Array.isArray,
  deprecate: (original) => original,
  debuglog: () => (process.env.NODE_DEBUG ? stub("node:util.debuglog", "it") : Object.assign(() => {}, { enabled: false })),
  inherits,
  promisify: Object.assign(promisify, { custom: promisifyCustom }),
};
