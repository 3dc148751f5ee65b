// Runs the programs of differential_test.go, one for each line of input, each in a realm of its own.
import { createInterface } from "node:readline";
import { setImmediate } from "node:timers/promises";
import vm from "node:vm";

function encode(v, depth = 0) {
  if (typeof v === "string") return `[${v.split("").map((unit) => unit.charCodeAt(0)).join(" ")}]`;
  if (typeof v === "function" || depth > 50) return "function";
  if (typeof v !== "object" || v === null) return Object.is(v, -0) ? "-0" : String(v);
  const parts = Object.keys(v).map((key) => `${key}:${encode(v[key], depth + 1)}`);
  return `${Array.isArray(v) ? "array" : "object"}{${parts}}`;
}

async function run({ modules, requested }) {
  const context = vm.createContext({ URL, structuredClone, console: { log() {} } });
  const records = new Map(), loaded = new Set();
  const record = (name) => {
    if (!records.has(name)) records.set(name, new vm.SourceTextModule(modules[name], { context }));
    return records.get(name);
  };
  for (const name of Object.keys(modules).sort()) {
    try {
      const module = record(name);
      if (module.status === "unlinked") await module.link((specifier) => record(specifier.slice(2).replace(/(\.[jt]s)?$/, ".ts")));
      await module.evaluate();
      loaded.add(name);
    } catch {}
    await setImmediate();
  }
  return Object.fromEntries(requested.filter((name) => loaded.has(name)).map((name) => [name, encode(records.get(name).namespace)]));
}

process.on("unhandledRejection", () => {});
for await (const line of createInterface({ input: process.stdin })) console.log(JSON.stringify(await run(JSON.parse(line))));
