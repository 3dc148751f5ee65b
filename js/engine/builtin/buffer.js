// Buffer, and the other ways between text and bytes.
const { stub } = host.load("support");
const aliases = { __proto__: null, "utf-8": "utf8", binary: "latin1", "utf-16le": "utf16le", ucs2: "utf16le", "ucs-2": "utf16le" };
const encodings = ["utf8", "hex", "base64", "base64url", "latin1", "ascii", "utf16le"];
const findEncoding = (name) => encodings.find((encoding) => encoding === (aliases[name.toLowerCase()] ?? name.toLowerCase()));
const getEncoding = (name = "utf8") => findEncoding(String(name)) ?? host.inexact(`the encoding ${name}`);
const encode = (text, encoding) => host.encode(text, getEncoding(encoding || undefined));
const decode = (bytes, encoding) => host.decode(bytes, getEncoding(encoding));
const isArrayBuffer = (value) => value instanceof ArrayBuffer;
// Node's errors for these are not reproduced.
const checkArgument = (isValid, name) => void (isValid || host.inexact(`${name} with this argument`));
const toBytes = (value, encoding) => (typeof value === "number" ? [value & 255] : value instanceof Uint8Array ? value : Buffer.from(value, encoding));

function compare(a, b) {
  checkArgument(a instanceof Uint8Array && b instanceof Uint8Array, "comparing buffers");
  const index = a.findIndex((byte, i) => byte !== b[i]);
  return Math.sign(index < 0 || index >= b.length ? a.length - b.length : a[index] - b[index]);
}

class Buffer extends Uint8Array {
  constructor(source, ...rest) { super(...(typeof source === "string" ? [encode(source, rest[0])] : [source, ...rest])); }
  static from(source, ...rest) {
    if (typeof source === "string" || isArrayBuffer(source)) return new Buffer(source, ...rest);
    const items = source?.type === "Buffer" ? source.data : source;
    checkArgument(Array.isArray(items) || (ArrayBuffer.isView(items) && !(items instanceof DataView)), "Buffer.from");
    return new Buffer(items);
  }
  static alloc(size, filler = 0, encoding) {
    checkArgument(typeof size === "number" && size >= 0, "Buffer.alloc");
    return new Buffer(size).fill(filler, 0, undefined, encoding);
  }
  static allocUnsafe(size) { return Buffer.alloc(size); }
  static concat(parts, length) {
    checkArgument(Array.isArray(parts) && parts.every((part) => part instanceof Uint8Array), "Buffer.concat");
    const result = Buffer.alloc(parts.length > 0 ? length ?? parts.reduce((sum, part) => sum + part.length, 0) : 0);
    parts.reduce((offset, part) => offset + Buffer.prototype.copy.call(part, result, offset), 0);
    return result;
  }
  static byteLength(source, encoding) {
    checkArgument(typeof source === "string" || isArrayBuffer(source) || ArrayBuffer.isView(source), "Buffer.byteLength");
    if (typeof source !== "string") return source.byteLength;
    if (getEncoding(encoding) === "hex") return source.length >>> 1;
    return getEncoding(encoding).startsWith("base64") ? (source.replace(/==?$/, "").length * 3) >>> 2 : encode(source, encoding).byteLength;
  }
  static isBuffer(value) { return value instanceof Buffer; }
  static isEncoding(name) { return typeof name === "string" && findEncoding(name) !== undefined; }
  static compare(a, b) { return compare(a, b); }
  // Node allocates small buffers from a shared pool.
  get buffer() { return host.isCalledByPackage() ? super.buffer : host.inexact("the ArrayBuffer of a Buffer"); }
  compare(other, ...range) { return checkArgument(range.length === 0, "Buffer's compare") ?? compare(this, other); }
  equals(other) { return compare(this, other) === 0; }
  slice(start, end) { return this.subarray(start, end); }
  copy(target, offset = 0, start = 0, end = this.length) {
    checkArgument([offset, start, end].every((index) => Number.isInteger(index) && index >= 0) && start <= this.length, "Buffer's copy");
    const part = this.subarray(start, Math.min(end, start + Math.max(target.length - offset, 0)));
    if (part.length > 0) target.set(part, offset);
    return part.length;
  }
  fill(filler, start = 0, end = this.length, encoding) {
    checkArgument(Number.isInteger(start) && Number.isInteger(end) && start >= 0 && end >= 0 && end <= this.length, "Buffer's fill");
    const pattern = filler === "" ? [0] : toBytes(filler, encoding);
    checkArgument(pattern.length > 0, "Buffer's fill");
    if (pattern.length === 1) return super.fill(pattern[0], start, end);
    for (let i = start; i < end; i++) this[i] = pattern[(i - start) % pattern.length];
    return this;
  }
  indexOf(value, start = 0, encoding) {
    checkArgument(Number.isInteger(start) && getEncoding(encoding) !== "utf16le", "Buffer's indexOf");
    return decode(this, "latin1").indexOf(decode(Uint8Array.from(toBytes(value, encoding)), "latin1"), start < 0 ? start + this.length : start);
  }
  includes(...args) { return this.indexOf(...args) >= 0; }
  toString(encoding, start = 0, end = this.length) { return decode(this.subarray(Math.max(start, 0), Math.max(end, 0)), encoding); }
  toJSON() { return { type: "Buffer", data: [...this] }; }
}

const defineMethod = (name, value) => Object.defineProperty(Buffer.prototype, name, { value, writable: true, configurable: true });
const viewTypes = {
  Int8: "Int8", UInt8: "Uint8", Int16: "Int16", UInt16: "Uint16", Int32: "Int32", UInt32: "Uint32",
  BigInt64: "BigInt64", BigUInt64: "BigUint64", Float: "Float32", Double: "Float64",
};
const [getArrayBuffer, getByteOffset] = ["buffer", "byteOffset"].map((name) => Object.getOwnPropertyDescriptor(Object.getPrototypeOf(Uint8Array.prototype), name).get);
for (const [name, type] of Object.entries(viewTypes)) {
  const size = type.endsWith("8") ? 1 : type.slice(-2) / 8;
  const createView = (bytes, offset) => {
    if (Number.isInteger(offset) && offset >= 0 && offset + size <= bytes.length) return new DataView(getArrayBuffer.call(bytes), getByteOffset.call(bytes) + offset);
    return host.inexact(`reading or writing a Buffer at the offset ${offset}`);
  };
  for (const suffix of size === 1 ? [""] : ["BE", "LE"]) {
    for (const spelling of new Set([name, name.replace("UInt", "Uint")])) {
      defineMethod(`read${spelling}${suffix}`, function (offset = 0) { return createView(this, offset)[`get${type}`](0, suffix === "LE"); });
      defineMethod(`write${spelling}${suffix}`, function (value, offset = 0) {
        const view = createView(this, offset);
        view[`set${type}`](0, value, suffix === "LE");
        checkArgument(type.startsWith("Float") || view[`get${type}`](0, suffix === "LE") === value, `Buffer's write${spelling}${suffix}`);
        return offset + size;
      });
    }
  }
}
// Packages such as safe-buffer copy the static members with `for … in`.
for (const name of Object.getOwnPropertyNames(Buffer)) {
  if (typeof Buffer[name] === "function") Object.defineProperty(Buffer, name, { enumerable: true });
}
Object.defineProperty(Buffer.prototype, "byteOffset", { get() { return host.isCalledByPackage() ? getByteOffset.call(this) : host.inexact("the byteOffset of a Buffer"); } });
for (const name of "lastIndexOf write swap16 swap32 swap64 toLocaleString readIntBE readIntLE readUIntBE readUIntLE writeIntBE writeIntLE writeUIntBE writeUIntLE".split(" ")) {
  defineMethod(name, () => host.deny(`Buffer's ${name}: the engine lacks it`));
}

const failConversion = (message = "Invalid character") => { throw new DOMException(message, "InvalidCharacterError"); };

return {
  Buffer: Object.assign(Buffer, { poolSize: 8192, copyBytesFrom: stub("Buffer.copyBytesFrom", "it"), allocUnsafeSlow: Buffer.allocUnsafe }),
  TextEncoder: class TextEncoder {
    get encoding() { return "utf-8"; }
    encode(text = "") { return new Uint8Array(encode(`${text}`)); }
    encodeInto() { host.deny("TextEncoder's encodeInto: the engine lacks it"); }
  },
  TextDecoder: class TextDecoder {
    #options;
    constructor(label, options) {
      checkArgument(getEncoding(label) === "utf8", "TextDecoder");
      this.#options = { ...options };
    }
    get encoding() { return "utf-8"; }
    get fatal() { return Boolean(this.#options.fatal); }
    get ignoreBOM() { return Boolean(this.#options.ignoreBOM); }
    decode(source = new Uint8Array(), options) {
      checkArgument((isArrayBuffer(source) || source instanceof Uint8Array) && !options?.stream, "TextDecoder's decode");
      const text = decode(new Uint8Array(source));
      if (this.fatal && compare(new Buffer(text), new Uint8Array(source)) !== 0) {
        throw Object.assign(host.newBuiltinError("TypeError", "The encoded data is not valid UTF-8"), { code: "ERR_ENCODING_INVALID_ENCODED_DATA" });
      }
      return this.ignoreBOM || !text.startsWith("\uFEFF") ? text : text.slice(1);
    }
  },
  atob(text) {
    const compact = `${text}`.replace(/[\t\n\f\r ]/g, "");
    const digits = compact.length % 4 === 0 ? compact.replace(/==?$/, "") : compact;
    if (/[^A-Za-z\d+/]/.test(digits)) failConversion();
    if (digits.length % 4 === 1) failConversion("The string to be decoded is not correctly encoded.");
    return decode(new Uint8Array(encode(digits, "base64")), "latin1");
  },
  btoa(text) {
    if (/[^\0-\xFF]/.test(text)) failConversion();
    return decode(new Uint8Array(encode(`${text}`, "latin1")), "base64");
  },
};
