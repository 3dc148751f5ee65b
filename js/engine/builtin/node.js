// Node's modules: the parts that compute, and a refusal for every other member.
const { partial, stub } = host.load("support");
const instances = new Map();

function createEnvironment() {
  const written = new Map();
  const read = (name) => {
    if (typeof name === "symbol") return undefined;
    return written.has(name) ? written.get(name) : name in Object.prototype ? Object.prototype[name] : host.env(name);
  };
  return new Proxy({}, {
    get: (_, name) => read(name),
    has: (_, name) => read(name) !== undefined,
    set: (_, name, value) => Boolean(written.set(name, String(value))),
    deleteProperty: (_, name) => Boolean(written.set(name, undefined)),
    getOwnPropertyDescriptor: (_, name) => (read(name) === undefined ? undefined : { value: read(name), writable: true, enumerable: true, configurable: true }),
    ownKeys: () => host.deny("to list the environment; read each variable by name, and grant it with --env NAME"),
  });
}

// restrictToPackages gives a loading package the real value of something that differs between machines.
const restrictToPackages = (name, value) => (host.loadingPackage() ? value : host.deny(`${name}, which depends on the machine`));

// createDigest is createHash or, with a key, createHmac.
function createDigest(algorithm, key) {
  const parts = [];
  const toBytes = (data, encoding) => (typeof data === "string" || data instanceof Uint8Array ? Buffer.from(data, encoding) : host.inexact("hashing this value"));
  const checkOpen = () => void (parts.includes(undefined) && host.inexact("using a Hash after `digest`"));
  return partial("a Hash", {
    update(data, encoding) {
      checkOpen();
      parts.push(encoding === "hex" && data.length % 2 === 1 ? host.inexact("hashing an odd number of hex digits") : toBytes(data, encoding));
      return this;
    },
    digest(encoding) {
      checkOpen();
      const sum = Buffer.from(host.digest(algorithm.toLowerCase().replace("-", ""), Buffer.concat(parts), key === undefined ? key : toBytes(key)));
      parts.push(undefined);
      return encoding === undefined || encoding === "buffer" ? sum : sum.toString(encoding);
    },
  });
}

const refuseOptions = (options) => void (options === undefined || host.deny("the options of node:timers/promises: the engine lacks them"));

// inventories list the other members that Node 24 has, for feature tests.
const inventories = {
  __proto__: null,
  process: {
    functions: "dlopen uptime getActiveResourcesInfo reallyExit loadEnvFile cpuUsage threadCpuUsage resourceUsage memoryUsage" +
      " constrainedMemory availableMemory kill execve ref unref hrtime openStdin getuid geteuid getgid getegid getgroups" +
      " setUncaughtExceptionCaptureCallback hasUncaughtExceptionCaptureCallback setSourceMapsEnabled abort umask chdir initgroups" +
      " setgroups setegid seteuid setgid setuid setMaxListeners getMaxListeners emit addListener on prependListener once" +
      " prependOnceListener removeListener off removeAllListeners listeners rawListeners listenerCount eventNames",
    values: "release moduleLoadList config finalization allowedNodeEnvironmentFlags features sourceMapsEnabled stdin title argv pid" +
      " ppid execPath debugPort argv0 report mainModule",
  },
  util: {
    functions: "callbackify convertProcessSignalToExitCode debug styleText formatWithOptions getCallSites getSystemErrorMap" +
      " getSystemErrorName getSystemErrorMessage stripVTControlCharacters toUSVString transferableAbortSignal" +
      " transferableAbortController aborted parseEnv parseArgs MIMEType MIMEParams diff setTraceSigInt",
  },
};

const modules = {
  buffer: () => ({ Buffer, atob, btoa }),
  console() {
    function log(...args) {
      host.setReporting(true);
      host.log(`${host.load("format").format(args)}\n`);
      host.setReporting(false);
    }
    const silent = ["group", "groupCollapsed", "groupEnd", "time", "timeEnd", "timeLog", "count", "countReset"];
    return Object.fromEntries([
      ...["log", "info", "debug", "warn", "error", "trace", "dir", "table"].map((name) => [name, log]),
      ...silent.map((name) => [name, () => {}]),
      [Symbol.toStringTag, "console"],
      ["assert", (holds, ...args) => void (holds || log("Assertion failed", ...args))],
    ]);
  },
  crypto: () => ({
    createHash: (algorithm) => createDigest(algorithm),
    createHmac: (algorithm, key) => createDigest(algorithm, key ?? null),
    hash: (algorithm, data, encoding = "hex") => createDigest(algorithm).update(data).digest(encoding),
    randomUUID: () => "xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx".replace(/[xy]/g, (c) => (c === "x" ? Math.random() * 16 | 0 : Math.random() * 4 | 8).toString(16)),
    randomBytes: (size) => Buffer.from(Array.from({ length: size }, () => Math.random() * 256)),
  }),
  fs: () => host.load("fs").synchronous,
  "fs/promises": () => host.load("fs").promises,
  module: () => ({
    createRequire: (file) => host.loaderFor(String(file).startsWith("file:") ? host.load("fileurl").fileURLToPath(file) : file).require,
    isBuiltin: host.isNodeModule,
  }),
  os: () => ({ EOL: "\n", platform: () => restrictToPackages("os.platform()", host.platform) }),
  process() {
    const stream = (name) => partial(`process.${name}`, { isTTY: undefined, write: (text) => host.log(String(text)) ?? true });
    return {
      env: createEnvironment(),
      stdout: stream("stdout"),
      stderr: stream("stderr"),
      get platform() { return restrictToPackages("process.platform", host.platform); },
      get arch() { return restrictToPackages("process.arch", host.architecture); },
      [Symbol.toStringTag]: "process",
      get version() { return `v${this.versions.node}`; },
      get versions() {
        const versions = { node: "24.16.0", v8: "13.6.233.17-node.49", modules: "137" };
        return host.isCalledByPackage() ? versions : host.deny("process.versions, which depends on the machine");
      },
      get execArgv() { return host.isCalledByPackage() ? [] : host.deny("process.execArgv, which depends on the machine"); },
      // Libraries try this deprecated function before a fallback with the same results.
      get binding() { return host.isCalledByPackage() ? undefined : stub("process.binding", "it"); },
      get exitCode() { return undefined; },
      set exitCode(code) { if (Number(code ?? 0) !== 0) host.exit(`process.exitCode was set to ${code}`); },
      exit: (code) => host.exit(`process.exit(${code ?? ""}) was called`),
      cwd: () => host.getWorkingDirectory() ?? stub("process.cwd", "a working directory without --allow read")(),
      getBuiltinModule: (name) => (host.isNodeModule(name) ? getModule(name.replace("node:", "")) : undefined),
      nextTick: (callback, ...args) => host.load("timers").nextTick(callback, ...args),
      emitWarning: (warning) => host.log(`Warning: ${warning}\n`),
    };
  },
  timers: () => ({ setTimeout, setInterval, setImmediate, clearTimeout, clearInterval, clearImmediate }),
  "timers/promises": () => ({
    setTimeout: (delay, value, options) => refuseOptions(options) ?? new Promise((resolve) => setTimeout(resolve, delay, value)),
    setImmediate: (value, options) => refuseOptions(options) ?? new Promise((resolve) => setImmediate(resolve, value)),
  }),
  url: () => ({
    get URL() { return URL; },
    get URLSearchParams() { return URLSearchParams; },
    fileURLToPath: host.load("fileurl").fileURLToPath,
    pathToFileURL: (path) => new URL(host.load("fileurl").fileURL(host.load("path").resolve(path) + (/.\/$/.test(path) ? "/" : ""))),
  }),
  util: () => host.load("util"),
};

function getModule(name) {
  if (name === "path" || name === "path/posix") return host.load("path");
  if (name === "assert" || name === "assert/strict") return host.load("assert")[name === "assert" ? "loose" : "strict"];
  if (name === "util/types") return host.load("util").types;
  if (!instances.has(name)) {
    const label = name === "process" || name === "console" ? name : `node:${name}`;
    // An unknown module may itself be a class to extend, as node:events and node:stream are.
    const members = Object.hasOwn(modules, name) ? modules[name]() : new Proxy(function () {}, { apply: () => stub(label, "it")(), construct: () => new (stub(label, "it"))() });
    instances.set(name, partial(label, members, "it", inventories[name]));
  }
  return instances.get(name);
}

return getModule;
