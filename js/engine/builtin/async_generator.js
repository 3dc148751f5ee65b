// esbuild compiles an async generator to an ordinary function. These are the prototypes that it lacks.
const defineConstant = (object, key, value) => Object.defineProperty(object, key, { value, configurable: true });
const defineHidden = (object, key, value) => Object.defineProperty(object, key, { value, writable: true, configurable: true });
const iterators = new WeakMap();
const asyncGenerator = Object.create(defineHidden({}, Symbol.asyncIterator, { [Symbol.asyncIterator]() { return this; } }[Symbol.asyncIterator]));
const asyncGeneratorFunction = defineConstant(Object.create(Function.prototype), "prototype", asyncGenerator);
defineConstant(asyncGeneratorFunction, "constructor", function AsyncGeneratorFunction() { host.inexact("generated code of an async generator"); });
asyncGeneratorFunction.constructor.prototype = asyncGeneratorFunction;
defineConstant(asyncGeneratorFunction, Symbol.toStringTag, "AsyncGeneratorFunction");
defineConstant(defineConstant(asyncGenerator, "constructor", asyncGeneratorFunction), Symbol.toStringTag, "AsyncGenerator");
for (const name of ["next", "return", "throw"]) defineHidden(asyncGenerator, name, { [name](value) { return iterators.get(this)[name](value); } }[name]);

function adoptAsyncIterator(iterator) {
  const adopted = Object.create(asyncGenerator);
  iterators.set(adopted, iterator);
  return adopted;
}

// adoptAsyncGenerators corrects value, if it is such a function, and its methods, if it is an object or a class.
function adoptAsyncGenerators(value) {
  const listMethods = (object) => Reflect.ownKeys(object).map((key) => Reflect.getOwnPropertyDescriptor(object, key).value);
  for (const f of [value, ...listMethods(value), ...(typeof value === "function" ? listMethods(value.prototype ?? {}) : [])]) {
    if (!host.isAsyncGenerator(f)) continue;
    Object.setPrototypeOf(f, asyncGeneratorFunction);
    Object.defineProperty(f, "prototype", { value: asyncGenerator, writable: true });
  }
  return value;
}

return { adoptAsyncGenerators, adoptAsyncIterator };
