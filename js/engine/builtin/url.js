// URL and URLSearchParams.
const escape = (text) =>
  encodeURIComponent(text).replace(/[!'()~]/g, (c) => `%${c.charCodeAt(0).toString(16).toUpperCase()}`).replaceAll("%20", "+");
const unescape = (text) =>
  text.replaceAll("+", " ").replace(/(%[\da-fA-F]{2})+/g, (bytes) => Buffer.from(bytes.replaceAll("%", ""), "hex").toString());
const toWellFormed = (value) => `${value}`.toWellFormed();
const parsePairs = (query) => query.replace(/^\?/, "").split("&").filter(Boolean).map((pair) => /^([^=]*)=?([^]*)/.exec(pair).slice(1).map(unescape));
let attach;

class URLSearchParams {
  #pairs;
  #changed;
  static {
    attach = (params, query, changed) => ([params.#pairs, params.#changed] = [parsePairs(query), changed]);
  }
  constructor(init = "") {
    if (Object(init) !== init) this.#pairs = parsePairs(toWellFormed(init ?? ""));
    else this.#pairs = Array.from(Symbol.iterator in init ? init : Object.entries(init), (pair) => Array.from(pair, toWellFormed));
    if (this.#pairs.some((pair) => pair.length !== 2)) {
      throw Object.assign(host.newBuiltinError("TypeError", "Each query pair must be a [name, value] tuple"), { code: "ERR_INVALID_TUPLE" });
    }
  }
  #update(pairs) {
    this.#pairs = pairs;
    this.#changed?.(this.toString());
  }
  #matcher(name, value) { return (pair) => pair[0] === toWellFormed(name) && (value === undefined || pair[1] === toWellFormed(value)); }
  get size() { return this.#pairs.length; }
  get(name) { return this.getAll(name)[0] ?? null; }
  getAll(name) { return this.#pairs.filter(this.#matcher(name)).map((pair) => pair[1]); }
  has(name, value) { return this.#pairs.some(this.#matcher(name, value)); }
  append(name, value) { this.#update([...this.#pairs, [name, value].map(toWellFormed)]); }
  delete(name, value) { this.#update(this.#pairs.filter((pair) => !this.#matcher(name, value)(pair))); }
  set(name, value) {
    const first = this.#pairs.findIndex(this.#matcher(name));
    const others = this.#pairs.filter((pair) => !this.#matcher(name)(pair));
    this.#update(others.toSpliced(first < 0 ? others.length : first, 0, [name, value].map(toWellFormed)));
  }
  sort() { this.#update(this.#pairs.toSorted(([a], [b]) => (a > b) - (a < b))); }
  forEach(visit, self) { for (const [name, value] of this) visit.call(self, value, name, this); }
  *entries() { for (let i = 0; i < this.#pairs.length; i++) yield [...this.#pairs[i]]; }
  *keys() { for (const [name] of this) yield name; }
  *values() { for (const [, value] of this) yield value; }
  [Symbol.iterator]() { return this.entries(); }
  toString() { return this.#pairs.map((pair) => pair.map(escape).join("=")).join("&"); }
  get [Symbol.toStringTag]() { return "URLSearchParams"; }
}

function parse(text, base, part = "", value = "") {
  const parts = host.parseURL(`${text}`, base === undefined ? null : `${base}`, part, `${value}`);
  // The standard has changed on this since the parser was written.
  if (parts?.pathname.endsWith(" ")) host.inexact("a URL with a final space in its path");
  // IDNA's tables change with Unicode, but not for the small letters of Latin-1.
  const hasHost = parts ? parts.host.includes("xn--") || part.startsWith("host") : base !== undefined || `${text}`.includes(":");
  const inputs = part === "" ? `${text} ${base}` : part.startsWith("host") ? value : "";
  if (hasHost && /[^\0-~à-öø-ÿ]|xn--|%[89a-f]/i.test(inputs)) host.inexact("a URL with an international host name");
  return parts;
}

function failParse(input, base) {
  throw Object.assign(new TypeError("Invalid URL"), { code: "ERR_INVALID_URL", input: `${input}` }, base === undefined ? {} : { base: `${base}` });
}

class URL {
  #parts;
  #params;
  constructor(text, base) { this.#take(parse(text, base) ?? failParse(text, base)); }
  #take(parts) {
    this.#parts = parts;
    if (this.#params) attach(this.#params, parts.search, (query) => (this.search = query));
  }
  static {
    for (const part of "href protocol username password host hostname port pathname search hash".split(" ")) {
      Object.defineProperty(this.prototype, part, {
        configurable: true,
        get() { return this.#parts[part]; },
        set(value) { this.#take(part === "href" ? parse(value) ?? failParse(value) : parse(this.href, undefined, part, value)); },
      });
    }
  }
  static canParse(text, base) { return parse(text, base) !== null; }
  static parse(text, base) { return URL.canParse(text, base) ? new URL(text, base) : null; }
  get origin() {
    if (this.protocol === "blob:") host.inexact("the origin of a blob: URL");
    return /^(https?|wss?|ftp):$/.test(this.protocol) ? `${this.protocol}//${this.host}` : "null";
  }
  get searchParams() {
    if (!this.#params) {
      this.#params = new URLSearchParams();
      this.#take(this.#parts);
    }
    return this.#params;
  }
  toString() { return this.href; }
  toJSON() { return this.href; }
  get [Symbol.toStringTag]() { return "URL"; }
}

// `for … in` lists the members of a URL, in this order.
for (const name of "toString href origin protocol username password host hostname port pathname search searchParams hash toJSON".split(" ")) {
  const descriptor = Object.getOwnPropertyDescriptor(URL.prototype, name);
  delete URL.prototype[name];
  Object.defineProperty(URL.prototype, name, { ...descriptor, enumerable: true });
}

return { URL, URLSearchParams };
