// The functions of node:fs that read. builtin_fs.go decides which paths they may reach.
const { partial } = host.load("support");
const descriptions = { ENOENT: [-2, "no such file or directory"], ENOTDIR: [-20, "not a directory"], EISDIR: [-21, "illegal operation on a directory"] };

function toPath(name, file) {
  const path = file instanceof URL ? host.load("fileurl").fileURLToPath(file) : file;
  return typeof path === "string" && !path.includes("\0") ? path : host.deny(`node:fs.${name} of anything but a path or a URL`);
}

function fail(code, syscall, path) {
  const [errno, description] = descriptions[code];
  const error = new Error(`${code}: ${description}, ${syscall}${path === undefined ? "" : ` '${path}'`}`);
  throw Object.assign(error, { errno, code, syscall }, path === undefined ? {} : { path });
}

// access returns what the host knows of a file, and the options, each of which must be among the supported.
function access(name, syscall, file, options, supported) {
  const path = toPath(name, file);
  const settings = typeof options === "string" ? { encoding: options } : { ...options };
  for (const [key, value] of Object.entries(settings)) {
    if (!supported.includes(key) && !(key === "flag" && value === "r")) host.deny(`node:fs.${name} with the option ${key}: the engine lacks it`);
  }
  const result = host.accessFile(name, path);
  if (result.code !== undefined && settings.throwIfNoEntry !== false) fail(result.code, syscall, path);
  return [result, settings, path];
}

function readFileSync(file, options) {
  const [{ content }, { encoding }] = access("readFileSync", "open", file, options, ["encoding"]);
  const bytes = Buffer.from(content ?? fail("EISDIR", "read"));
  return encoding ? bytes.toString(encoding) : bytes;
}

const describeType = (isDirectory, isFile, isLink) => ({ isDirectory: () => isDirectory, isFile: () => isFile, isSymbolicLink: () => isLink });

function readdirSync(file, options) {
  const [{ entries }, { encoding, withFileTypes }, path] = access("readdirSync", "scandir", file, options, ["encoding", "withFileTypes"]);
  if (!/^utf-?8$/.test(encoding ?? "utf8")) host.deny(`node:fs.readdirSync with the encoding ${encoding}: the engine lacks it`);
  return (entries ?? fail("ENOTDIR", "scandir", path)).map(([name, ...type]) =>
    withFileTypes ? partial("a Dirent", { name, parentPath: path, ...describeType(...type) }) : name);
}

// Times, owners and the size of a directory differ between machines, and are refused.
function statSync(file, options) {
  const [{ code, isDirectory, size }] = access("statSync", "stat", file, options, ["throwIfNoEntry"]);
  return code === undefined ? partial("a Stats", { ...describeType(isDirectory, !isDirectory, false), ...(isDirectory ? {} : { size }) }) : undefined;
}

const toAsync = (read) => async (...args) => {
  await new Promise((resolve) => setImmediate(resolve));
  return read(...args);
};
const promises = { readFile: toAsync(readFileSync), readdir: toAsync(readdirSync), stat: toAsync(statSync) };
const existsSync = (file) => host.accessFile("existsSync", toPath("existsSync", file)).code === undefined;

return { synchronous: { readFileSync, readdirSync, statSync, existsSync, promises: partial("node:fs.promises", promises) }, promises };
