// Imports the entry files of each project, and appends one line of JSON for each to the output file.
// usage: node driver.mjs OUTPUT TSX_PACKAGE [DIRECTORY ENTRY[,ENTRY]...]...
//        tsx driver.mjs OUTPUT "" DIRECTORY ENTRY
import { appendFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [output, tsxPackage, ...projects] = process.argv.slice(2);
const { stringify } = JSON;

// tsx reads the tsconfig once, from the working directory, so each project registers it anew.
// These two calls are all that its loader does.
async function registerTsx() {
  if (!tsxPackage) return [];
  const require = createRequire(join(tsxPackage, "package.json"));
  return [require("tsx/cjs/api").register(), require("tsx/esm/api").register()];
}

async function importResult(directory, entries) {
  const importEntry = (entry) => import(pathToFileURL(join(directory, entry)));
  for (const entry of entries.split(",").sort()) await importEntry(entry);
  const namespace = await importEntry(entries.split(",")[0]);
  const exports = "result" in namespace ? namespace : namespace.default; // Node may not detect the name in CommonJS
  return stringify(exports.result);
}

for (let i = 0; i < projects.length; i += 2) {
  process.chdir(projects[i]);
  const unregisterFunctions = await registerTsx();
  let outcome;
  try {
    outcome = { json: await importResult(projects[i], projects[i + 1]) };
  } catch (error) {
    outcome = { error: `${error?.code ?? error?.name}: ${error?.message}` };
  }
  await new Promise(setImmediate); // an unhandled rejection ends the process here
  for (const unregister of unregisterFunctions.reverse()) await unregister();
  appendFileSync(output, stringify(outcome) + "\n");
}
