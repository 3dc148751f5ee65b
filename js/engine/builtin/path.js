// node:path, for POSIX.
const { isStub, partial } = host.load("support");

function splitSegments(path) {
  const segments = [];
  for (const segment of path.split("/")) {
    if (segment === ".." && segments.length > 0 && segments.at(-1) !== "..") segments.pop();
    else if (segment === ".." ? !path.startsWith("/") : segment !== "" && segment !== ".") segments.push(segment);
  }
  return segments;
}

const isAbsolute = (path) => path.startsWith("/");

function normalize(path) {
  const body = splitSegments(path).join("/") || (isAbsolute(path) ? "" : ".");
  return (isAbsolute(path) ? "/" : "") + body + (body && path.endsWith("/") ? "/" : "");
}

function resolve(...paths) {
  const start = paths.findLastIndex(isAbsolute);
  return start < 0 ? members.resolve(process.cwd(), ...paths) : `/${splitSegments(paths.slice(start).join("/")).join("/")}`;
}

function relative(...paths) {
  // Between two paths below the working directory, its name does not matter.
  const below = paths.every((path) => !isAbsolute(path) && splitSegments(path)[0] !== "..");
  const [from, to] = paths.map((path) => splitSegments(below ? path : resolve(path)));
  let shared = 0;
  while (shared < from.length && from[shared] === to[shared]) shared++;
  return [...from.slice(shared).fill(".."), ...to.slice(shared)].join("/");
}

function parse(path) {
  const root = isAbsolute(path) ? "/" : "";
  const trimmed = path.replace(/\/+$/, "");
  const slash = trimmed.lastIndexOf("/");
  const base = trimmed.slice(slash + 1);
  const dot = base === ".." ? 0 : base.lastIndexOf(".");
  const ext = dot > 0 ? base.slice(dot) : "";
  return { root, dir: slash > 0 ? path.slice(0, slash) : root, base, ext, name: base.slice(0, base.length - ext.length) };
}

function basename(path, suffix = "") {
  const { base } = parse(path);
  if (suffix === path) return "";
  if (base === "" && suffix !== "" && suffix.length <= path.length) return path;
  // Node keeps the final slashes of a name that is only the end of the suffix.
  if (suffix.includes("/") || (path.endsWith("/") && base !== suffix && suffix.endsWith(base) && base !== "")) host.inexact("path.basename with a slash and this suffix");
  return base !== suffix && base.endsWith(suffix) ? base.slice(0, base.length - suffix.length) : base;
}

const functions = {
  isAbsolute, normalize, resolve, relative, parse, basename,
  join: (...paths) => normalize(paths.filter(Boolean).join("/")),
  dirname: (path) => (/^\/\/[^/]+\/*$/.test(path) ? "//" : parse(path).dir || "."),
  extname: (path) => parse(path).ext,
};

function format({ root, dir, base, name, ext }) {
  const file = base || `${name || ""}${ext && ext[0] !== "." ? "." : ""}${ext || ""}`;
  return dir && dir !== root ? `${dir}/${file}` : `${root || ""}${file}`;
}

const lengths = { join: 0, resolve: 0, basename: 2, relative: 2 };
const members = { sep: "/", delimiter: ":", format };
for (const [name, f] of Object.entries(functions)) {
  members[name] = (...args) => {
    // A path made from a stub, such as one below the home directory, is that stub.
    if (args.some(isStub) && host.loadingPackage()) return args.find(isStub);
    if (args.some((arg, i) => typeof arg !== "string" && !(name === "basename" && i === 1 && arg === undefined))) {
      args.forEach(host.load("support").refuseStub);
      throw Object.assign(host.newBuiltinError("TypeError", 'The "path" argument must be of type string'), { code: "ERR_INVALID_ARG_TYPE" });
    }
    return f(...args);
  };
  // `paths.map(basename)` aside, these ignore further arguments.
  if (f.length === 1 && name !== "basename") members[name] = ((checked) => (path) => checked(path))(members[name]);
  Object.defineProperties(members[name], { name: { value: name }, length: { value: lengths[name] ?? 1 } });
}
return (members.posix = partial("node:path", members));
