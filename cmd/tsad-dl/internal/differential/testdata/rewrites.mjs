// Calls the export `subject` of before/SEED/main.ts and after/SEED/main.ts, and prints the first difference of each seed.
// usage: tsx rewrites.mjs SEED...
import { pathToFileURL } from "node:url";
import { inspect } from "node:util";

function* listArguments() {
  for (const tier of ["dev", "test", "prod", "other"])
    for (const n of [0, 1, 2])
      for (const s of [undefined, null, "", " x "])
        for (const o of [{ kind: "a", a: "A", name: "x", size: 1 }, { kind: "b", b: "B", name: "", size: 2, inner: { x: "X" } }, { kind: "c", size: 0 }, undefined])
          yield [tier, n, s, o];
}

// The outcome has the order of property reads and constructions.
function getOutcome(module, [tier, n, s, o]) {
  const trace = (globalThis.trace = []);
  const observe = (target) => target && new Proxy(target, { get: (_, key) => (trace.push(key), key === "toJSON" ? undefined : target[key]) });
  let result;
  try {
    result = module.subject.length === 1 ? module.subject(observe({ tier, n, s, o: observe(o) })) : module.subject(tier, n, s, observe(o));
  } catch (error) {
    result = error.name;
  }
  return inspect([trace, result, Object.keys(module)], { depth: 9, showProxy: true });
}

for (const seed of process.argv.slice(2)) {
  const [before, after] = await Promise.all(["before", "after"].map((side) => import(pathToFileURL(`${side}/${seed}/main.ts`))));
  for (const parameters of listArguments()) {
    const [expected, actual] = [getOutcome(before, parameters), getOutcome(after, parameters)];
    if (actual !== expected) {
      console.log(`${seed}: for ${inspect(parameters)} got ${actual}, expected ${expected}`);
      break;
    }
  }
}
