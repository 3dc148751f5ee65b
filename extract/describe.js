// Writes the parts of a package's description as JSON. docs/hosts.md has the format.

// Larger tables and longer texts are a tool's catalogs, which no project computes with.
const maxExportLength = 4096;
const maxStringLength = 100;
// Members that an object which answers to any name may still define for itself.
const reservedMembers = ["expr", "pipe", "toJSON"];

class NotData extends Error {}

function describeInstance(value) {
  const $text = `${value}`;
  if ($text.startsWith("[object ") || $text !== value + "" || $text !== value.toString()) throw new NotData();
  const $members = `${value["*"]}`;
  if (!$members.includes("*") || `${value.a.b}` !== $members.replace("*", "a.b")) return { $text };
  return { $text, $members, $except: reservedMembers.filter((key) => typeof value[key] !== "object" || `${value[key]}` !== $members.replace("*", key)) };
}

function describeValue(value, budget) {
  if (--budget.count < 0) throw new NotData();
  if (value === null || typeof value === "boolean" || (Number.isFinite(value) && !Object.is(value, -0))) return value;
  if (typeof value === "string" && value.length <= maxStringLength && !value.includes("node_modules")) return value;
  if (typeof value !== "object") throw new NotData();
  const keys = Reflect.ownKeys(value);
  if (Array.isArray(value) && keys.length === value.length + 1) return value.map((item) => describeValue(item, budget));
  if ([Array, RegExp, Date, Error].some((type) => value instanceof type)) throw new NotData();
  if (Object.getPrototypeOf(value) !== Object.prototype || value.toString !== Object.prototype.toString || value["*"] !== undefined) {
    return describeInstance(value);
  }
  return Object.fromEntries(keys.map((key) => {
    const { enumerable } = Object.getOwnPropertyDescriptor(value, key);
    if (typeof key === "symbol" || !enumerable || key === "$text" || key === "$members") throw new NotData();
    return [key, describeValue(value[key], budget)];
  }));
}

// describeData throws unless the export can be stated.
export function describeData(namespace, name) {
  const text = JSON.stringify(describeValue(namespace[name], { count: maxExportLength }));
  if (text.length > maxExportLength) throw new NotData();
  return `${JSON.stringify(name)}:${text}`;
}

// describeEntry returns a package's entry. data has the results of describeData, with commas.
export function describeEntry(adapter, namespace, pluginName, version, data) {
  const { intrinsics, helpers, composite } = adapter.describePackage(namespace, pluginName);
  const registered = [...new Map(intrinsics?.map((intrinsic) => [intrinsic.name, intrinsic])).values()];
  return JSON.stringify({
    version: version || undefined,
    intrinsics: registered.length === 0 ? undefined : registered.map(({ name, isTag, foldsAsCall, foldsEagerly }) => ({
      name,
      isTag: isTag === true,
      foldsAsCall: (!isTag && foldsAsCall) || undefined,
      foldsEagerly: (!isTag && !foldsAsCall && foldsEagerly) || undefined,
    })),
    helpers,
    composite,
    data: data === "" ? undefined : JSON.parse(`{${data}}`),
  });
}
