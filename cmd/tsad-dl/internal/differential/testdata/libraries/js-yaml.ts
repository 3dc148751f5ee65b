import yaml from "js-yaml";
const text = "base: &b {a: 1, é: [x, 0x1f, 1e3, ~]}\nnext:\n  <<: *b\n  text: |\n    line 😀\nday: 2024-02-29\n";
export const result = [yaml.load(text), yaml.dump({ a: "x: y", list: [1.5, null, "😀 ".repeat(50)] }), (() => { try { yaml.load("a: ["); } catch (error: any) { return error.message; } })()];
