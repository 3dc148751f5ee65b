// JSON where goja differs from V8: error messages, lone surrogates, a reviver's context, and some indents.
const escapes = { __proto__: null, '"': '"', "\\": "\\", "/": "/", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t" };
const literals = { __proto__: null, t: true, f: false, n: null };
const define = (object, key, value) => Reflect.defineProperty(object, key, { value, writable: true, enumerable: true, configurable: true });

function describeError(text, index, expectation) {
  if (expectation === undefined) {
    if (index >= text.length) return "Unexpected end of JSON input";
    expectation = text[index] === '"' ? "Unexpected string in JSON" : /[\d-]/.test(text[index]) ? "Unexpected number in JSON" : undefined;
  }
  if (expectation !== undefined) {
    const lines = text.slice(0, index).split(/\r\n?|\n/);
    return `${expectation} at position ${index} (line ${lines.length} column ${lines.at(-1).length + 1})`;
  }
  if (["NaN", "Infinity", "undefined", "[object Object]"].includes(text)) return `"${text}" is not valid JSON`;
  const [cutsStart, cutsEnd] = [text.length > 20 && index >= 10, text.length > 20 && index < text.length - 10];
  const excerpt = text.slice(cutsStart ? index - 10 : 0, cutsEnd ? index + 10 : undefined);
  return `Unexpected token '${text[index]}', ${cutsStart ? "..." : ""}"${excerpt}"${cutsEnd ? "..." : ""} is not valid JSON`;
}

// parseNode returns { value, source } for a primitive, and { value, children } for an array or object.
function parseNode(text) {
  let index = 0;
  const fail = (expectation) => { throw new SyntaxError(describeError(text, index, expectation)); };
  const match = (pattern) => ((pattern.lastIndex = index), pattern.test(text) && (index = pattern.lastIndex) >= 0);
  const [space, plainText, digits, hexDigits] = [/[ \t\n\r]*/y, /[^"\\\0-\x1f]*/y, /\d+/y, /[\da-fA-F]{0,4}/y];
  const skip = (characters) => index < text.length && characters.includes(text[index]) && ++index;
  const skipToken = (character) => match(space) && skip(character);

  function readString() {
    for (let value = ""; ; index++) {
      let start = index;
      match(plainText);
      value += text.slice(start, index);
      if (skip('"')) return value;
      if (!skip("\\")) fail(index < text.length ? "Bad control character in string literal in JSON" : "Unterminated string in JSON");
      if (skip("u")) {
        start = index;
        if (match(hexDigits) && index < start + 4) fail("Bad Unicode escape in JSON");
        value += String.fromCharCode(parseInt(text.slice(start, index--), 16));
      } else {
        value += escapes[text[index]] ?? fail(text.charCodeAt(index) < 256 ? "Bad escaped character in JSON" : undefined);
      }
    }
  }

  function readPrimitive() {
    const start = index;
    if (skip('"')) return readString();
    if (text[index] in literals) {
      for (const letter of String(literals[text[start]])) skip(letter) || fail();
      return literals[text[start]];
    }
    const isNegative = skip("-");
    if (skip("0")) /\d/.test(text[index]) && fail();
    else match(digits) || fail(isNegative ? "No number after minus sign in JSON" : undefined);
    if (skip(".")) match(digits) || fail("Unterminated fractional number in JSON");
    if (skip("eE")) (skip("+-"), match(digits)) || fail("Exponent part is missing a number in JSON");
    return Number(text.slice(start, index));
  }

  function readValue() {
    const isArray = skipToken("[");
    if (!isArray && !skip("{")) {
      const start = index;
      return { value: readPrimitive(), source: text.slice(start, index) };
    }
    const [value, children, closer] = [isArray ? [] : {}, new Map(), isArray ? "]" : "}"];
    if (skipToken(closer)) return { value, children };
    do {
      const isFirst = children.size === 0;
      if (!isArray && !skipToken('"')) fail(isFirst ? "Expected property name or '}' in JSON" : "Expected double-quoted property name in JSON");
      const key = isArray ? String(value.length) : readString();
      if (!isArray && !skipToken(":")) fail("Expected ':' after property name in JSON");
      define(value, key, children.set(key, readValue()).get(key).value);
    } while (skipToken(","));
    if (!skip(closer)) fail(isArray ? "Expected ',' or ']' after array element in JSON" : "Expected ',' or '}' after property value in JSON");
    return { value, children };
  }

  const root = readValue();
  if (match(space) && index < text.length) fail("Unexpected non-whitespace character after JSON");
  return root;
}

// revive is InternalizeJSONProperty.
function revive(holder, key, reviver, node) {
  const value = holder[key];
  if (!Object.is(node?.value, value)) node = undefined;
  if (Object(value) === value) {
    for (const name of Array.isArray(value) ? Array.from(value.keys(), String) : Object.keys(value)) {
      const revived = revive(value, name, reviver, node?.children.get(name));
      if (revived === undefined) Reflect.deleteProperty(value, name);
      else define(value, name, revived);
    }
  }
  return reviver.call(holder, key, value, node?.source === undefined ? {} : { source: node.source });
}

function parse(text, reviver) {
  const root = parseNode(text);
  return typeof reviver === "function" ? revive({ "": root.value }, "", reviver, root) : root.value;
}

// reindent replaces the tabs with which text was indented.
function reindent(text, indent) {
  const unit = typeof indent === "number" ? " ".repeat(Math.min(indent, 10)) : indent.slice(0, 10);
  return text?.replaceAll("\t", () => unit);
}

return { parse, reindent };
