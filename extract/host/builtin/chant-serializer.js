// The serializer of the host chant. It runs chant's own `build` command, and replaces only what
// the engine does itself: finding, loading and writing files.
import { readdirSync, readFileSync } from "node:fs";
import { loadChantConfigUpward, resolveFoldEnabled } from "@intentius/chant/config";
import { buildCommand, resolveBuildFormat } from "@intentius/chant/cli/commands/build";
import { loadPlugins, resolveProjectLexicons } from "@intentius/chant/cli/plugins";
import { findSourceFiles } from "@intentius/chant/discovery/files";
import { importModule } from "@intentius/chant/discovery/import";
import { ENV_VAR, unknownEnvError } from "@intentius/chant/env";
import { formatLexiconConfigProblems, validateLexiconConfig } from "@intentius/chant/lexicon-config";
import { applyInlineSuppressions } from "@intentius/chant/lint/suppressions";

const build = { modules: new Map() };

// chant walks each directory in the order of its entries' names.
const toWalkKey = (file) => file.replaceAll("/", "\0");
const compareByWalk = (a, b) => (toWalkKey(a) < toWalkKey(b) ? -1 : 1);

function hasAcceptedFile(directory, accept) {
  return readdirSync(directory, { withFileTypes: true }).some((entry) => {
    const path = `${directory}/${entry.name}`;
    return entry.isDirectory() ? entry.name !== "node_modules" && entry.name !== ".git" && hasAcceptedFile(path, accept) : accept(entry.name, path);
  });
}

const engineServices = {
  "@intentius/chant/ts-loader": { ensureTypeScriptLoader: () => true },
  "@intentius/chant/cli/build-options": { resolveBuildModes: () => ({ fold: false, sandbox: false }) },
  "@intentius/chant/cli/build-params-cli": { echoBuildParams() {} },
  "@intentius/chant/discovery/files": {
    findInfraFiles: async (directory) => [...build.listFiles(directory)].sort(compareByWalk),
    // chant asks git which of a lexicon's own files to skip, which is needless if there is none.
    findSourceFiles: async (directory, accept, options) => (hasAcceptedFile(directory, accept) ? findSourceFiles(directory, accept, options) : []),
  },
  "@intentius/chant/discovery/import": {
    // A nested stack that has the same file gets entities of its own.
    importModule(file) {
      const exports = build.modules.get(file);
      return build.modules.delete(file) ? exports : importModule(file);
    },
  },
  "@intentius/chant/lexicon-module": {
    // chant would read every export of a lexicon to find its plugin, and so load all its tooling.
    async importLexiconPackage(specifier) {
      const namespace = await import(specifier);
      const [, name] = /^@intentius\/chant-lexicon-([^/]+)$/.exec(specifier) ?? [];
      const plugin = name && build.adapter.findPlugin(namespace, name);
      return plugin ? { plugin } : namespace;
    },
  },
  // These conflicts are between lint rules, skills and tools, which a build does not use.
  "@intentius/chant/cli/conflict-check": { checkConflicts: () => ({ conflicts: [], warnings: [] }) },
  "@intentius/chant/lint/suppressions": {
    // The clock is read only for a suppression that expires.
    applyInlineSuppressions: (diagnostics, entities, rules) => applyInlineSuppressions(diagnostics, entities, rules, { getTime: () => Date.now() }),
  },
};

// These checks change no output, and take twice as long as all the rest. The project's own policies
// and chant's checks of receipts, references and knowledge always run.
const skippedChecks = {
  "@intentius/chant/config": {
    ChantConfigSchema: {
      safeParse: () => ({ success: true }),
      // Its keys are the valid ones of a JSON config.
      get shape() { return JSON.parse(readFileSync(build.config, "utf8")); },
    },
  },
  "@intentius/chant/lint/lexicon-lint": { runLexiconPostSynthChecks: () => [] },
  "@intentius/chant/lint/rules/op/index": { coreOpChecks: () => [] },
  "@intentius/chant/op/activity-contract-registry": { loadActivityContracts: async () => new Map() },
};

export function listReplacements({ hostChecks }) {
  return { ...engineServices, ...(hostChecks ? {} : skippedChecks) };
}

export async function prepare({ name, directory, environment, hostChecks, listFiles, adapter, config: configFile }) {
  Object.assign(build, { listFiles, adapter, config: configFile });
  if (environment) process.env[ENV_VAR] = environment;
  const { config } = await loadChantConfigUpward(directory);
  const environmentError = unknownEnvError(environment, config.environments);
  if (environmentError) return { errors: [environmentError] };
  try {
    build.plugins = await loadPlugins(await resolveProjectLexicons(directory, { lexicon: name }));
  } catch (error) {
    if (!String(error?.code).endsWith("MODULE_NOT_FOUND") || !error.message.includes(`"@intentius/chant-lexicon-${name}"`)) throw error;
    return { errors: [`--serializer ${name} names no lexicon: @intentius/chant-lexicon-${name} is not installed`] };
  }
  build.folds = resolveFoldEnabled(config);
  const problems = hostChecks ? validateLexiconConfig(build.plugins, config) : [];
  return { errors: problems.length === 0 ? [] : [formatLexiconConfigProblems(problems)] };
}

export async function serialize({ name, directory, environment, params, output, format, hostChecks }, modules) {
  if (build.folds) build.modules = new Map(modules.map(({ file, exports }) => [file, exports]));
  const serializers = build.plugins.map((plugin) => plugin.serializer).filter((serializer) => serializer.name === name);
  if (serializers.length === 0) return { errors: [`no serializer is named "${name}"; there are: ${build.plugins.map((plugin) => plugin.serializer.name).join(", ")}`] };
  const result = { files: {}, skippedChecks: !hostChecks };
  process.env.NO_COLOR = "1";
  // Without an output file, the last thing that chant logs is the artifact.
  console.log = (...args) => {
    if (result.text !== undefined) console.error(result.text.trimEnd());
    result.text = `${args.join(" ")}\n`;
  };
  const { errors, warnings } = await buildCommand({
    path: directory, output, format: resolveBuildFormat(format, output).format, env: environment, params,
    serializers, plugins: build.plugins,
    writeFile: (file, content) => void (result.files[file] = content),
  });
  const removeLabel = (message) => message.replace(/^(warning|error): /, "");
  return { ...result, errors: errors.map(removeLabel), warnings: warnings.filter((w) => !w.includes("No serializer found for lexicon")).map(removeLabel) };
}
