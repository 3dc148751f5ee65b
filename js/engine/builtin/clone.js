// structuredClone.
function clone(value, seen) {
  const type = typeof value;
  if (type === "function" || type === "symbol" || host.isProxy(value) || [Promise, WeakMap, WeakSet].some((t) => value instanceof t)) {
    const error = host.newBuiltinError("Error", `A value of type ${type} could not be cloned.`);
    throw Object.defineProperties(Object.setPrototypeOf(error, DOMException.prototype), { name: { value: "DataCloneError" } });
  }
  if (type !== "object" || value === null) return value;
  if (seen.has(value)) return seen.get(value);
  const remember = (copy) => seen.set(value, copy).get(value);
  if (value instanceof Date) return remember(new Date(value.getTime()));
  if (value instanceof RegExp) return remember(new RegExp(value.source, value.flags));
  if (value instanceof Map) {
    const copy = remember(new Map());
    value.forEach((item, key) => copy.set(clone(key, seen), clone(item, seen)));
    return copy;
  }
  if (value instanceof Set) {
    const copy = remember(new Set());
    value.forEach((item) => copy.add(clone(item, seen)));
    return copy;
  }
  if (!["baseObject", "arrayObject", "sparseArrayObject"].includes(host.getInternalType(value)) || Symbol.toStringTag in value) {
    host.inexact(`structuredClone of an instance of ${value.constructor?.name}`);
  }
  const copy = remember(Array.isArray(value) ? new Array(value.length) : {});
  for (const key of Object.keys(value)) {
    Object.defineProperty(copy, key, { value: clone(value[key], seen), writable: true, enumerable: true, configurable: true });
  }
  return copy;
}

return function structuredClone(value) {
  return clone(value, new Map());
};
