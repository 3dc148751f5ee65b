// The adapter of the host chant. It asks chant's own code, and reimplements none of it.
import { createRequire } from "node:module";

const require = createRequire(import.meta.url);

function listHelpers() {
  try {
    return require("@intentius/chant/fold/foldable-helpers").FOLDABLE_AUTHORING_HELPERS.map((helper) => helper.name);
  } catch (error) {
    if (error.code !== "MODULE_NOT_FOUND" && error.code !== "ERR_PACKAGE_PATH_NOT_EXPORTED") throw error;
  }
}

// chant takes the first export that is a plugin. Reading an export evaluates its module, so the
// conventional name is tried first.
export function findPlugin(namespace, name) {
  const isPlugin = (key) => namespace[key]?.name === name && typeof namespace[key].serializer === "object";
  const conventional = `${name.replace(/-(.)/g, (_, letter) => letter.toUpperCase())}Plugin`;
  if (isPlugin(conventional)) return namespace[conventional];
  const keys = Object.keys(namespace);
  return namespace[keys.filter((key) => /^[a-z].*plugin$/i.test(key)).find(isPlugin) ?? keys.find(isPlugin)];
}

export function describePackage(namespace, pluginName) {
  if (pluginName === "") {
    return { helpers: listHelpers(), composite: "Composite" };
  }
  return { intrinsics: findPlugin(namespace, pluginName)?.intrinsics?.() };
}

export function nameEntities(modules, directory) {
  const { collectEntities } = require("@intentius/chant/discovery/collect");
  const { resolveAttrRefs } = require("@intentius/chant/discovery/resolve");
  // One at a time, since it searches all that it is given for each attribute.
  for (const entry of collectEntities(modules, directory)) {
    try {
      resolveAttrRefs(new Map([entry]));
    } catch {
      // The entity holds an attribute of another, which is named in its own turn.
    }
    nameGroupedAttributes(...entry);
  }
}

// chant leaves a reference in a table of the entity, such as `columns`, for the lexicon's serializer to name.
function nameGroupedAttributes(name, entity) {
  const listValues = (object) => Object.values(Object.getOwnPropertyDescriptors(object)).map((property) => property.value);
  for (const group of listValues(entity)) {
    for (const member of typeof group === "object" && group !== null ? listValues(group) : []) {
      if (typeof member?._setLogicalName === "function" && member.parent.deref() === entity) member._setLogicalName(name);
    }
  }
}
