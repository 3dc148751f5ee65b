// What a build does on Node: import every .ts file under DIR, and write all exports as JSON.
// usage: tsx run-project.mjs DIR
import { readdirSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

const root = process.argv[2];
const artifact = {};
for (const name of readdirSync(root, { recursive: true }).filter((name) => name.endsWith(".ts")).sort()) {
  artifact[name] = await import(pathToFileURL(resolve(root, name)).href);
}
console.log(JSON.stringify(artifact, null, 2));
