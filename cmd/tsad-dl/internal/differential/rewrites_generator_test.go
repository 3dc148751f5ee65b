package differential

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

const rewritableHeader = `export type Tier = "dev" | "test" | "prod";
export type Source = { name: string; size: number; inner?: { x: string } } & ({ kind: "a"; a: string } | { kind: "b"; b: string });
`

// A rewritableGenerator writes typed code with blockers. A list of names is the expressions of type string in scope.
type rewritableGenerator struct {
	*rand.Rand
	terminator   string
	commentCount int
}

// generateRewritable returns a program whose main.ts exports the function `subject`, and a call of it.
func generateRewritable(seed uint64) map[string]string {
	g := &rewritableGenerator{Rand: rand.New(rand.NewPCG(seed, 0))}
	g.terminator = g.choose(";", ";", "")
	const source = `{ kind: "a", a: "A", name: "x", size: 1 }`
	files := map[string]string{
		"keys.ts":  "export const KEY = \"a-b\", OTHER = `${KEY}/c`;\nexport interface Extra { n: number }\n",
		"index.ts": g.choose(`export * from "./keys";`, `export * from "./keys"; export const KEY = "own";`, `export { KEY, OTHER, type Extra } from "./keys";`) + "\n",
	}
	library := `import { KEY, OTHER, type Extra } from "./index";` + "\n" + g.choose("let", "const") + ` stage = "dev" as string, label = "v";` + "\n" + rewritableHeader
	call := `subject("dev", 1, "s", ` + source + ")"
	if g.IntN(4) == 0 {
		library, call = library+g.generateComposite(), `subject({ tier: "dev", n: 1, s: "s", o: `+source+" })"
	} else {
		library += "export function subject(tier: Tier, n: number, s: string | undefined, o: Source)" + g.choose("", ": unknown") + " {\n" +
			g.generateStatements([]string{"stage", "label", "o.name"}, 3, "  ", false) + "}\n"
	}
	files["lib.ts"] = library + "export type Again = Extra;\n"
	files["main.ts"] = "import { subject } from \"./lib\";\nexport const result = " + call + ";\n"
	// The composite's own file has to run, so it is the one that the test calls.
	if strings.Contains(library, "Module") {
		files["use.ts"], files["main.ts"] = files["main.ts"], "export { subject } from \"./lib\";\n"
	} else {
		files["main.ts"] += "export { subject };\n"
	}
	if g.IntN(4) == 0 {
		for name, text := range files {
			files[name] = "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n")
		}
	}
	return files
}

func (g *rewritableGenerator) choose(options ...string) string { return options[g.IntN(len(options))] }

// generateComment returns a comment, or more often nothing. A line comment ends with a line break and indent.
func (g *rewritableGenerator) generateComment(indent string) string {
	g.commentCount++
	return g.choose(fmt.Sprintf("// note %d\n%s", g.commentCount, indent), fmt.Sprintf("/* note %d */ ", g.commentCount), "", "", "", "", "", "")
}

func (g *rewritableGenerator) generateText(names []string) string {
	name, other := g.choose(names...), names[len(names)-1]
	return g.choose(name, other, other, `"x"`, name+".trim()", "`${"+other+"}-${"+name+"}`", "`${n}\n  `", name+" + "+other, "s ?? "+other, name+" as string",
		"n > 1 ? "+name+" : "+other, "<string>"+other)
}

func (g *rewritableGenerator) generateResult(names []string, indent string) string {
	text := g.generateText(names)
	return g.choose(" "+text, " "+text, " "+text, " "+text, " "+text, "", " void 0", " { [KEY]: "+text+", [OTHER]: label }",
		" {\n"+indent+"  text: "+text+",\n"+indent+"  ...(n > 1 && { n }), ...o.inner,\n"+indent+"}")
}

// generateTest returns a condition, and the names that it adds where it holds and where it does not.
func (g *rewritableGenerator) generateTest(names []string) (test string, ifTrue, ifFalse []string) {
	switch g.IntN(9) {
	case 0:
		return g.choose("!s", "s === undefined", "s == null"), nil, []string{"s"}
	case 1:
		return g.choose("s", "s != null", "n > 0 && s"), []string{"s"}, nil
	case 2:
		return `o.kind === "a"`, []string{"o.a"}, []string{"o.b"}
	case 3:
		return "!o.inner", nil, []string{"o.inner.x"}
	}
	return g.choose(`tier === "prod"`, "n > 1", "n", "o.size > n", "s ?? n", "!n || s", "n ? s : tier", names[len(names)-1]+` === "x"`, "n as number"), nil, nil
}

func (g *rewritableGenerator) generateStatements(names []string, depth int, indent string, canBreak bool) (code string) {
	declared := map[string]bool{}
	for range g.IntN(depth + 1) {
		code += indent + g.generateComment(indent)
		switch name := g.choose("first", "second", "third"); g.IntN(6) {
		case 0, 1:
			if !declared[name] && !slices.Contains(names, name) {
				code += g.choose("const", "const", "const", "let") + " " + name + g.choose("", "", ": string") + " = " + g.generateText(names) + g.terminator
				declared[name], names = true, append(slices.Clip(names), name)
			}
		case 2:
			code += g.generateSwitch(names, depth-1, indent)
		default:
			test, ifTrue, ifFalse := g.generateTest(names)
			if code += "if (" + test + ") " + g.generateComment(indent); g.IntN(2) == 0 {
				code += "return" + g.generateResult(slices.Concat(names, ifTrue), indent) + g.terminator + " " + g.generateComment(indent)
				names = slices.Concat(names, ifFalse)
			} else if code += g.generateBlock(slices.Concat(names, ifTrue), depth-1, indent, canBreak); g.IntN(3) == 0 {
				code += " else " + g.generateBlock(slices.Concat(names, ifFalse), depth-1, indent, canBreak)
			}
		}
		code += "\n"
	}
	if g.IntN(8) == 0 {
		return code
	} else if canBreak && g.IntN(4) == 0 {
		return code + indent + "break" + g.terminator + "\n"
	}
	return code + indent + "return" + g.generateResult(names, indent) + g.terminator + " " + g.generateComment("") + "\n"
}

func (g *rewritableGenerator) generateBlock(names []string, depth int, indent string, canBreak bool) string {
	return "{\n" + g.generateStatements(names, depth/2, indent+"  ", canBreak) + indent + "}"
}

func (g *rewritableGenerator) generateSwitch(names []string, depth int, indent string) string {
	subject := g.choose("tier", "tier", "o.kind", "o.size", "true")
	labels := map[string][]string{
		"tier": {`case "dev"`, `case "test"`, `case "prod"`}, "o.kind": {`case "a"`, `case "b"`},
		"o.size": {"case 0", "case 1", "case n"}, "true": {"case n > 1", "case !s", "case o.size > 1"},
	}[subject]
	labels = slices.Insert(labels, g.IntN(len(labels)+1), g.choose("default", ""))
	code, isFallThrough := "switch ("+subject+") {\n", false
	for _, label := range labels {
		if label == "" {
			continue
		}
		narrowed := names
		if subject == "o.kind" && label != "default" && !isFallThrough {
			narrowed = append(slices.Clip(names), "o."+strings.Trim(label[len("case "):], `"`))
		}
		code += indent + "  " + label + ": " + g.generateComment(indent)
		if isFallThrough = g.IntN(4) == 0; !isFallThrough {
			code += g.generateBlock(narrowed, depth, indent+"  ", true)
		}
		code += "\n"
	}
	return code + indent + "}"
}

func (g *rewritableGenerator) generateComposite() string {
	names := []string{"name", "label", "other"}
	result := "new Queue({ " + g.choose("name, other", "other, name", "a: "+g.generateText(names)+", name, other") + ", big: tier === \"prod\", n, s })"
	body := g.choose("return "+result, "const dead = new Queue({ name })"+g.terminator+"\n  "+g.generateComment("  ")+"return [dead, "+result+"]")
	generateCall := func() string {
		names := []string{"props.o.name", "stage", `"x"`}
		return "make(" + g.choose(names...) + g.choose("", ` + "y"`) + ", " + g.choose(names...) + ", " + g.choose(`"dev"`, "props.tier") + g.choose("", ", 2") + ")"
	}
	return "import { Module, Queue } from \"kit\";\nconst s: string | undefined = OTHER + KEY;\n" + g.generateComment("") +
		"function make(name: string, other: string, tier: Tier, n = 1)" + g.choose("", ": object") + " {\n  " + body + g.terminator + "\n}\n" +
		"export const subject = Module((props: { tier: Tier; n: number; s?: string; o: Source }) => {\n  const name = " + g.choose("props.s", generateCall()) + g.terminator +
		"\n  return { name, queue: " + generateCall() + " }" + g.terminator + "\n});\n"
}
