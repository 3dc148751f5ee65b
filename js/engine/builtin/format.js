// Text for the console and for thrown values. It is for people to read, and is not Node's to the letter.
const { classOf, isStub } = host.load("support");

function inspect(value, depth = 0) {
  if (isStub(value)) return "[unavailable]";
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "function") return `[Function: ${value.name || "(anonymous)"}]`;
  if (typeof value !== "object" || value === null || value instanceof Error || value instanceof RegExp) return String(value);
  if (value instanceof Date) return String(value.toJSON());
  const name = classOf(value);
  if (depth > 2) return `[${name || "Object"}]`;
  const prefix = name === "Object" || name === "Array" || name === "" ? "" : `${name} `;
  if (Array.isArray(value) || value instanceof Set || value instanceof Map) {
    return `${prefix}[ ${Array.from(value, (item) => inspect(item, depth + 1)).join(", ")} ]`;
  }
  const entries = Object.entries(Object.getOwnPropertyDescriptors(value)).filter(([, property]) => property.enumerable);
  const formatEntry = ([key, property]) => `${key}: ${property.get ? "[Getter]" : inspect(property.value, depth + 1)}`;
  return `${prefix}{ ${entries.map(formatEntry).join(", ")} }`;
}

// format is util.format, which formats anything but a string with formatValue.
function format(args, formatValue = inspect) {
  const text = (value) => (typeof value === "string" ? value : formatValue(value));
  const [first, ...rest] = args;
  if (typeof first !== "string" || rest.length === 0) return args.map(text).join(" ");
  const conversions = {
    s: text, d: (v) => formatValue(typeof v === "bigint" ? v : Number(v)), i: (v) => formatValue(typeof v === "bigint" ? v : parseInt(v)),
    f: (v) => formatValue(parseFloat(v)), j: (v) => JSON.stringify(v), o: formatValue, O: formatValue, c: () => "",
  };
  const head = first.replace(/%([sdifjoOc%])/g, (all, letter) => {
    if (letter === "%") return letter;
    return rest.length > 0 ? conversions[letter](rest.shift()) : all;
  });
  return [head, ...rest.map(text)].join(" ");
}

return { inspect, format };
