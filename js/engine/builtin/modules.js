// The parts of the module system that are easier to state in JavaScript.
const { hasOwn, keys, defineProperty } = Object;
const { ownKeys } = Reflect;
const toURL = (path) => host.load("fileurl").fileURL(path);

// tsx applies this to the result of each import() in a file that it transforms.
const unwrapCompiledModule = (namespace) =>
  namespace.default && typeof namespace.default === "object" && "__esModule" in namespace.default ? namespace.default : namespace;

function createLoader(filename, metaKind, unwraps, require, load, resolve) {
  require.resolve = (specifier) => resolve(specifier, true);
  Object.defineProperty(require, "cache", { get: () => host.deny("require.cache: the engine lacks it") });
  const dirname = filename.slice(0, filename.lastIndexOf("/")) || "/";
  const meta = {
    none: () => ({}),
    compiled: () => ({ dirname, filename, url: toURL(filename) }),
    module: () => ({ __proto__: null, dirname, filename, main: false, resolve: (specifier) => resolve(specifier, false), url: toURL(filename) }),
  };
  return {
    require,
    async import(specifier, options) {
      const name = `${specifier}`;
      const attributes = { ...options?.with };
      await undefined; // the importer goes on first
      const namespace = await (await new Promise((resolveLoad) => load(name, attributes, resolveLoad)))();
      return unwraps ? unwrapCompiledModule(namespace) : namespace;
    },
    meta: meta[metaKind](),
  };
}

function copyExports(exports, names) {
  const values = { __proto__: null };
  for (const name of names) {
    if (name === "default" || name === "module.exports" || !hasOwn(exports, name)) continue;
    try {
      values[name] = exports[name];
    } catch {} // Node ignores a getter that throws
  }
  values.default = values["module.exports"] = exports;
  return values;
}

// markAsESModule shows a namespace as esbuild's `module.exports`. Listing its keys reads no export.
function markAsESModule(namespace) {
  const has = (_, key) => key === "__esModule" || (typeof key === "string" && key in namespace);
  const get = (_, key) => key === "__esModule" || (typeof key === "string" ? namespace[key] : undefined);
  return new Proxy({}, {
    has, get,
    set: () => false,
    ownKeys: () => ["__esModule", ...ownKeys(namespace).filter((key) => typeof key === "string" && key !== "__esModule")],
    getOwnPropertyDescriptor: (_, key) => (has(_, key) ? { get: () => get(_, key), enumerable: key !== "__esModule", configurable: true } : undefined),
  });
}

// hideKeys lets esbuild's interop inherit the exports of a module whose keys are unknown or costly, instead of copying them.
function hideKeys(exports) {
  const get = (_, key) => key === "__esModule" || (key === "default" && !exports.__esModule ? exports : exports[key]);
  const members = new Proxy({}, { get, getPrototypeOf: () => members });
  return members;
}

const namespaces = new WeakSet();
const isNamespace = (value) => namespaces.has(value);

// createNamespace returns a module namespace exotic object, given an object with an accessor for each export.
function createNamespace(bindings) {
  const target = defineProperty({ __proto__: null }, Symbol.toStringTag, { value: "Module" });
  for (const key of keys(bindings)) target[key] = undefined;
  const refresh = (key) => (key in bindings && (target[key] = bindings[key]), target);
  const namespace = new Proxy(Object.seal(target), {
    get: (_, key) => (key in bindings ? bindings : target)[key],
    set: () => false,
    getOwnPropertyDescriptor: (_, key) => Reflect.getOwnPropertyDescriptor(refresh(key), key),
    defineProperty: (_, key, descriptor) =>
      !(key in bindings && (descriptor.writable === false || ("value" in descriptor && !Object.is(descriptor.value, bindings[key])))) &&
      Reflect.defineProperty(refresh(key), key, descriptor),
  });
  namespaces.add(namespace);
  return namespace;
}

// createNodeNamespace returns the namespace of one of Node's modules, whose keys are not all known.
function createNodeNamespace(name, exports) {
  const refuse = () => host.inexact(`reflection on the namespace of ${name}`);
  const isOwn = (key) => typeof key === "string" && !(key in Object.prototype);
  const namespace = new Proxy({ __proto__: null }, {
    get: (_, key) => (key === Symbol.toStringTag ? "Module" : key === "default" ? exports : isOwn(key) ? exports[key] : undefined),
    has: (_, key) => key === Symbol.toStringTag || (isOwn(key) && key in exports),
    set: () => false,
    ownKeys: () => ownKeys(exports).filter(isOwn),
    getOwnPropertyDescriptor: (_, key) => (host.isCalledByPackage() ? { value: exports[key], enumerable: true, configurable: true } : refuse()),
    defineProperty: refuse, deleteProperty: refuse, isExtensible: refuse, preventExtensions: refuse, setPrototypeOf: refuse,
  });
  return host.load("support").inheritRefusal(namespace, exports);
}

function toExports(exports, isCompiled) {
  const names = Object(exports) === exports ? keys(exports) : [];
  const exportsNothing = isCompiled && names.length === 0 && exports?.constructor === Object;
  const result = exports?.__esModule || exportsNothing ? { __proto__: null } : { __proto__: null, default: exports };
  for (const name of names) {
    if (!hasOwn(result, name)) defineProperty(result, name, { get: () => exports[name], enumerable: true });
  }
  return result;
}

return { createLoader, copyExports, markAsESModule, hideKeys, createNamespace, createNodeNamespace, isNamespace, toExports, toURL };
