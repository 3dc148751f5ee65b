package differential

import (
	"fmt"
	"slices"
	"strings"
)

// generateText returns a module that imports some later modules, and rarely an earlier one, which makes a cycle.
func (l *layout) generateText(m *layoutModule) string {
	if m.extension == ".json" {
		return l.generateExports(m, nil)
	}
	var text strings.Builder
	var observations []string
	for _, target := range l.modules[1:] {
		percent := 5
		if target.index == m.index+1 {
			percent = 90
		} else if target.index > m.index {
			percent = 45
		}
		for ; l.hasChance(percent); percent /= 4 {
			statement, observation := l.generateImport(m, target)
			if text.WriteString(statement + "\n"); observation != "" {
				observations = append(observations, observation)
			}
		}
	}
	if !l.isFoldable && l.hasChance(30) {
		observations = append(observations, pickOne(l,
			"typeof require", "typeof module", "typeof __dirname", "(function () { return typeof this; })()", "Object.keys(new (class { field; })())"))
	}
	if !l.isFoldable && m.usesModuleSyntax && l.hasChance(10) {
		text.WriteString(pickOne(l, "import paths from ", "import * as paths from ") + pickOne(l, `"path"`, `"node:path"`) + ";\n")
		observations = append(observations, `paths.join("a", "b")`)
	}
	if m.index == 0 {
		if len(l.otherEntries) > 0 { // a selected file that folds would leave the other entries unloaded
			observations = append(observations, "[0].map((n) => n)")
		}
		return text.String() + "export const result = [" + strings.Join(observations, ", ") + "];\n"
	}
	return text.String() + l.generateExports(m, observations)
}

// generateImport returns a statement that imports target, and an expression that shows what it gave.
func (l *layout) generateImport(m, target *layoutModule) (statement, observation string) {
	specifier, local := toJSON(l.generateSpecifier(m, target)), l.newName("local")
	name := pickOne(l, "id", "id", "seen", "seen", "seen", "state", fmt.Sprint("only", target.index))
	if l.hasChance(4) {
		name = fmt.Sprint("only", target.index+1) // only an `export *` can give it
	}
	formatValueRead := func(value string) string {
		if name == "state" && !l.isFoldable {
			return "++" + value + ".count" // counts the importers of each instance
		}
		return value + " ?? null"
	}
	formatNamespaceRead := func(namespace string) string {
		if l.isFoldable {
			return pickOne(l, "{ ..."+namespace+" }", formatValueRead(namespace+"."+name))
		}
		return pickOne(l, "Object.keys("+namespace+")", "{ ..."+namespace+" }", formatValueRead(namespace+"."+name), namespace+".default ?? null", namespace+".__esModule ?? null")
	}
	if !m.usesModuleSyntax {
		if l.hasChance(15) {
			return "let " + local + ";\ntry { " + local + " = require(" + specifier + ").id; } catch (error) { " + local + " = error.code; }", local + " ?? null"
		}
		if l.hasChance(15) {
			return "var __exportStar = (from, to) => Object.assign(to, { ...from });\n__exportStar(require(" + specifier + "), exports);", ""
		}
		return "const " + local + " = require(" + specifier + ");", formatNamespaceRead(local)
	}
	from := specifier + ";"
	if target.extension == ".json" && l.hasChance(50) || l.hasChance(1) {
		from = specifier + pickOne(l, " with", " with", " with", " assert") + ` { type: "json" };`
	}
	isTyped := slices.Contains([]string{".ts", ".mts", ".cts", ".tsx"}, m.extension)
	switch kind := l.IntN(20); {
	case kind < 3:
		return "import " + local + " from " + from, local + " ?? null"
	case kind < 7:
		return "import * as " + local + " from " + from, formatNamespaceRead(local)
	case kind == 7:
		return "export { " + pickOne(l, name, "default") + " as " + local + " } from " + from, ""
	case kind == 8:
		return pickOne(l, "import ", "import { id as "+local+" } from ", "import {} from ") + from, ""
	case l.isFoldable && l.hasChance(90):
	case kind < 12:
		return pickOne(l, "export * from ", "export * from ", "export * as "+local+" from ") + from, ""
	case kind == 15 && m.index < target.index:
		return "import * as " + local + " from " + from + "\nconst " + local + "Before = " + local + ".counter;\n" + local + ".increment?.();",
			"[" + local + "Before ?? null, " + local + ".counter ?? null]" // a live binding, or a copy
	case kind < 14 && l.isESModule(m) && m.index == 0:
		return "const " + local + " = await import(" + specifier + ");", formatNamespaceRead(local)
	case kind < 14 && isTyped && !l.isESModule(m):
		return "import " + local + " = require(" + specifier + ");", formatNamespaceRead(local)
	case kind == 14:
		load := l.newName("load")
		if m.extension == ".cts" {
			return "const " + local + " = require(" + specifier + ");", formatNamespaceRead(local)
		}
		return "import * as " + load + ` from "node:module";` + "\nconst " + local + " = " + load + ".createRequire(import.meta.url)(" + specifier + ");", formatNamespaceRead(local)
	}
	return "import { " + name + " as " + local + " } from " + from, formatValueRead(local)
}

// generateExports returns code that exports id, seen, state, a name of its own and usually a default.
func (l *layout) generateExports(m *layoutModule, observations []string) string {
	id, own := toJSON(m.path()), fmt.Sprint("only", m.index)
	if m.extension == ".json" {
		return fmt.Sprintf(`{"seen": [%s], "id": %[1]s, "state": {"count": 0}, %q: 1}`, id, own)
	}
	declarations := fmt.Sprintf("const seen = [%s], id = %s, state = { count: 0 }, %s = id;\n", strings.Join(append(observations, id), ", "), id, own)
	if m.usesModuleSyntax {
		if !l.isFoldable && l.hasChance(30) {
			declarations += "export let counter = 0;\nconst increment = () => counter++;\nincrement.toJSON = () => \"function\";\nexport { increment };\n"
		}
		return "export " + declarations + pickOne(l, "", "export default { from: "+id+" };\n", "export default { from: "+id+" };\n", "export default "+id+";\n")
	}
	names := []string{"seen", "id", "state", own}
	assignEach := func(format string) (text string) {
		for _, name := range names {
			text += fmt.Sprintf(format+"\n", name)
		}
		return text
	}
	switch l.IntN(8) {
	case 5:
		if strings.Contains(m.extension, "ts") {
			return declarations + "export = { " + strings.Join(names, ", ") + " };\n"
		}
	case 0:
		return declarations + "module.exports = { " + strings.Join(names, ", ") + " };\n"
	case 1:
		return declarations + "module.exports = { seen: seen, 'id': id, " + pickOne(l, "count: 1", "flag: true", "size: id.length", "...{}", "none: undefined") + ", state, " + own + " };\n"
	case 2:
		return declarations + `Object.defineProperty(exports, "__esModule", { value: true });` + "\nexports.default = { from: id };\n" + assignEach("exports.%s = %[1]s;")
	case 3:
		return declarations + assignEach("Object.defineProperty(exports, %q, { enumerable: true, "+pickOne(l, "value: %[1]s", "get() { return %[1]s; }", "get: function () { return %[1]s; }", "get: () => %[1]s")+" });")
	case 4:
		return declarations + assignEach("module.exports[%q] = %[1]s;") + "exports.default = id;\nif (!id) exports.never = 1;\n"
	}
	return declarations + assignEach("exports.%s = %[1]s;")
}
