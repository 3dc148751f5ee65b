// chant's own verdicts for the project in DIR. CHANT is a directory in which @intentius/chant is installed.
// usage: node chant-verdicts.mjs CHANT DIR
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

const require = createRequire(resolve(process.argv[2], "index.js"));
const importChant = (name) => import(pathToFileURL(require.resolve(`@intentius/chant/discovery/${name}`)).href);
const { findInfraFiles } = await importChant("files");
const { foldProject } = await importChant("fold-import");
const results = await foldProject(await findInfraFiles(process.argv[3]), [], { sandbox: true });
console.log(`${[...results.values()].filter(({ verdict }) => verdict === "fold").length} of ${results.size}`);
