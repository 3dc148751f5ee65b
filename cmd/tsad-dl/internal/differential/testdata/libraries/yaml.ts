import YAML from "yaml";
const text = "base: &b {a: 1, é: [x, 0x1f, 1e3, ~]}\nnext:\n  <<: *b\n  text: |\n    line 😀\nbytes: !!binary YQ==\n";
export const result = [YAML.parse(text, { merge: true }), YAML.stringify({ a: "x: y", list: [1.5, null, "😀 ".repeat(50)] }), YAML.parseDocument("a: [").errors.map((error) => error.message)];
