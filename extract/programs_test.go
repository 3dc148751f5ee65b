package extract_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

// A program is a random project.
type program struct {
	seed  uint64
	names []string // sorted
	files map[string]string
	// inSubset says that it was written with only what the specification admits.
	inSubset bool
}

func (p program) String() string {
	var text strings.Builder
	for _, name := range p.names {
		fmt.Fprintf(&text, "-- %s --\n%s", name, p.files[name])
	}
	return text.String()
}

// A term is an expression, with enough of its type that most uses of it succeed.
type term struct {
	code string
	sort byte // n, s, b: number, string, boolean; u: nullish; a, o: array, object; f: function
	// parts are the members, whose code is the suffix that reads them.
	parts []term
}

type generator struct {
	*rand.Rand
	visible []term
	fresh   int
	// leavesSubset admits what is just outside the subset.
	leavesSubset bool
	// avoidsUnmodelled keeps statements to the constructs that the effect analysis interprets.
	avoidsUnmodelled bool
}

func generateProgram(seed uint64) program {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0))}
	p := program{seed: seed, files: map[string]string{}, inSubset: seed%4 == 0}
	p.names = []string{"a.ts", "b.ts", "c.ts", "d.ts"}[:[]int{1, 1, 1, 2, 3, 4}[g.IntN(6)]]
	g.avoidsUnmodelled = seed%2 == 1
	var earlier [][]term
	order := g.Perm(len(p.names))
	for _, i := range order {
		var text strings.Builder
		g.visible, g.leavesSubset = nil, !p.inSubset && (len(order) == 1 || g.IntN(2) == 0)
		for j, exports := range earlier {
			text.WriteString(g.imports(strings.TrimSuffix(p.names[order[j]], ".ts"), exports))
		}
		if g.leavesSubset && len(order) > 1 && g.IntN(12) == 0 {
			fmt.Fprintf(&text, "import \"./%s\";\n", p.names[g.IntN(len(order))])
		}
		earlier = append(earlier, g.body(&text))
		p.files[p.names[i]] = text.String()
	}
	if !p.inSubset && len(order) > 1 {
		i := g.IntN(len(order))
		p.addSurvivor(g, strings.TrimSuffix(p.names[order[i]], ".ts"), earlier[i])
	}
	return p
}

// addSurvivor adds a file that depends on the exports of module only through a primitive, so that
// J3 lets it fold whoever writes them.
func (p *program) addSurvivor(g *generator, module string, exports []term) {
	var names, reads []string
	for _, export := range exports {
		names = append(names, export.code)
	}
	g.visible = exports
	for _, read := range g.known("nsbua") {
		reads = append(reads, read.code)
	}
	for _, read := range g.known("o") {
		reads = append(reads, read.code+".a", read.code+".b", read.code+".z", read.code+"[0]")
	}
	p.names = append(slices.Clip(p.names), "y.ts", "z.ts")
	p.files["y.ts"] = fmt.Sprintf("import { %s } from \"./%s\";\nexport const text = [%s].join();\n", strings.Join(names, ", "), module, strings.Join(reads, ", "))
	p.files["z.ts"] = "import { text } from \"./y\";\nexport const copy = text;\n"
}

func (g *generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g *generator) name() string {
	g.fresh++
	return fmt.Sprint("v", g.fresh)
}

func (g *generator) imports(module string, exports []term) string {
	from, export := fmt.Sprintf(" from \"./%s%s\";\n", module, g.pick("", "", ".js")), exports[g.IntN(len(exports))]
	local := g.name()
	switch g.IntN(6) {
	case 0:
		return ""
	case 1:
		if export.sort != 'f' {
			g.visible = append(g.visible, term{local + "." + export.code, export.sort, export.parts})
			return "import * as " + local + from
		}
	case 2:
		return "export { " + export.code + " as " + local + " }" + from
	}
	g.visible = append(g.visible, term{local, export.sort, export.parts})
	return "import { " + export.code + " as " + local + " }" + from
}

func (g *generator) body(text *strings.Builder) (exports []term) {
	var lines []string
	for left := 2 + g.IntN(4); left > 0; left-- {
		name, keyword := g.name(), ""
		var declared term
		exported := left == 1 || g.IntN(2) == 0
		if exported {
			keyword = "export "
		}
		if left > 1 && g.IntN(5) == 0 {
			declared = g.function(name)
			lines = append(lines, keyword+declared.code)
		} else {
			declared = g.term(g.pick("o", "o", "a", "a", "n", "s", "b")[0], 3)
			lines = append(lines, keyword+"const "+name+" = "+declared.code+";")
		}
		declared.code = name
		if g.visible = append(g.visible, declared); exported {
			exports = append(exports, declared)
		}
		if g.leavesSubset && (left == 1 || g.IntN(5) == 0) {
			lines = append(lines, g.script())
		}
	}
	if g.leavesSubset {
		if i := g.IntN(len(lines)); i > 0 && g.IntN(8) == 0 {
			lines[i-1], lines[i] = lines[i], lines[i-1]
		}
		lines = slices.Insert(lines, 0, "const yes = Date.now() > 0, no = !yes; let t = {}, u = [], n = 0; const box = { p: {}, q: [] };")
	}
	text.WriteString(strings.Join(lines, "\n") + "\n")
	return exports
}

// function declares one with a number and a string for parameters. Its only part is its result.
func (g *generator) function(name string) term {
	outer, fallback := g.visible, g.term('s', 0)
	first := g.pick("p", "p", "v1") // some hide an outer name
	g.visible = slices.DeleteFunc(slices.Clone(outer), func(t term) bool { return t.code == first || strings.HasPrefix(t.code, first+".") })
	g.visible = append(g.visible, term{code: first, sort: 'n'}, term{code: "q", sort: 's'})
	local := g.term('?', 1)
	g.visible = append(g.visible, term{"local", local.sort, local.parts})
	result := g.term('?', 2)
	g.visible = outer
	if strings.Contains(fallback.code, first) {
		fallback.code = `""`
	}
	signature, body := "("+first+": number, q = "+fallback.code+")", "{ const local = "+local.code+"; return "+result.code+"; }"
	return term{g.pick("function "+name+signature+" "+body, "const "+name+" = "+signature+" => "+body+";"), 'f', []term{result}}
}

// known lists what can be read from the names in scope.
func (g *generator) known(sorts string) (found []term) {
	var walk func(t term)
	walk = func(t term) {
		if t.sort == 'f' {
			t = term{t.code + g.pick("(1)", `(-2.5, "z")`, "(0, undefined)"), t.parts[0].sort, t.parts[0].parts}
		}
		if strings.IndexByte(sorts, t.sort) >= 0 {
			found = append(found, t)
		}
		for _, part := range t.parts {
			walk(term{t.code + part.code, part.sort, part.parts})
		}
	}
	for _, t := range g.visible {
		walk(t)
	}
	return found
}

func (g *generator) term(sort byte, depth int) term {
	if sort == '?' {
		sort = g.pick("n", "n", "s", "s", "b", "u", "a", "o")[0]
	}
	if found := g.known(string(sort)); len(found) > 0 && g.IntN(5) < 2 {
		return found[g.IntN(len(found))]
	}
	switch {
	case sort == 'a':
		return g.array(depth)
	case sort == 'o':
		return g.object(depth)
	case depth <= 0 || sort == 'u':
		return term{code: g.pick(literals[sort]...), sort: sort}
	case g.leavesSubset && g.IntN(40) == 0:
		return term{code: "(" + g.fill(g.pick(formsOutsideSubset...), depth-1) + ")", sort: sort}
	}
	return term{code: "(" + g.fill(g.pick(forms[sort]...), depth-1) + ")", sort: sort}
}

var literals = map[byte][]string{
	'n': {"0", "1", "2", "7", "(-0)", "(-1)", "0.1", "2.5", "1e21", "1e-7", "0xff", "1_000", "9007199254740993", "(1 / 0)"},
	's': {`""`, `"a"`, `"Bc"`, `"10"`, `"9"`, `" 3 "`, `"0x1f"`, `"a,b"`, `"é"`, `"🦊"`, `'\n'`, "`t`"},
	'b': {"true", "false"},
	'u': {"null", "undefined"},
}

// forms are the expressions of the subset. A hole is `#` and a sort.
var forms = map[byte][]string{
	'n': {
		"#n + #n", "#? - #?", "#? * #n", "#n / #?", "-#?", "#s.length", "#a.length", "#b ? #n : #n", "#u ?? #n", "#n || #n", "#n && #n",
		"#s.indexOf(#s)", "#a.indexOf(#n)", "#n as number", "#o?.missing?.x ?? #n", "#s.charCodeAt(#n)",
	},
	's': {
		"#s + #?", "#? + #s", "`${#?}-${#n}`", "#b ? #s : #s", "#s.toUpperCase()", "#s.slice(#n)", "#s.trim()", "#a.join(#s)",
		"#n.toFixed(1)", "#n.toString()", "#s.padStart(3, #s)", "#s || #s", "#s satisfies string", "#s.split(#s).join()",
	},
	'b': {"!#?", "#? === #?", "#? !== #?", "#? < #?", "#s >= #s", "#n <= #?", "#n > #n", "#a.includes(#?)", "#s.startsWith(#s)", "#b && #b"},
}

var formsOutsideSubset = []string{
	"#n % #n", "typeof #?", "#? == #?", "+#?", "#a.pop()", "#a.push(#?)", "#a.sort().length", "#a.reverse()[0]", "#u.x", "#?.x.y",
	"#o.constructor.name", "#o.toString", "({ toString: #? }) + ''", "({ __proto__: #o }).a", "({ __proto__: null }) + ''",
	"#s.repeat(-1)", "#n.toFixed(#n)", "#?.length", "#?.join()", "[...#?].length", "v1", "v9", "#o.missing()", `"🦊".charAt(0)`, "#a.map((x) => x).length",
}

var hole = regexp.MustCompile(`#[nsbuao?]`)

func (g *generator) fill(form string, depth int) string {
	return hole.ReplaceAllStringFunc(form, func(h string) string {
		code := g.term(h[1], depth).code
		if code[0] == '{' || code[0] >= '0' && code[0] <= '9' {
			return "(" + code + ")"
		}
		return code
	})
}

func (g *generator) array(depth int) term {
	t := term{sort: 'a'}
	var elements []string
	for range g.IntN(max(depth, 0) + 2) {
		element := g.term('?', depth-1)
		parts := []term{element}
		if element.sort == 'a' && g.IntN(2) == 0 {
			element.code, parts = "..."+element.code, element.parts
		}
		for _, part := range parts {
			t.parts = append(t.parts, term{fmt.Sprintf("[%d]", len(t.parts)), part.sort, part.parts})
		}
		elements = append(elements, element.code)
	}
	t.code = "[" + strings.Join(elements, ", ") + "]"
	return t
}

// keys are pairs of a key as it is written and as it is read.
var keys = [][2]string{
	{"a", ".a"}, {"b", ".b"}, {"p", ".p"}, {`"a"`, `.a`}, {"2", "[2]"}, {"1.0", `["1"]`}, {"0x10", "[16]"}, {`"01"`, `["01"]`},
	{`"x-y"`, `["x-y"]`}, {"length", ".length"}, {"default", ".default"}, {"constructor", ".constructor"}, {"4294967295", "[4294967295]"},
}

func (g *generator) object(depth int) term {
	t := term{sort: 'o'}
	var members []string
	for range g.IntN(max(depth, 0) + 2) {
		key, v := keys[g.IntN(len(keys))], g.term('?', depth-1)
		member, parts := key[0]+": "+v.code, []term{{key[1], v.sort, v.parts}}
		if v.sort == 'o' && g.IntN(2) == 0 {
			member, parts = "..."+v.code, v.parts
		}
		for _, part := range parts {
			t.parts = append(slices.DeleteFunc(t.parts, func(old term) bool { return old.code == part.code }), part)
		}
		members = append(members, member)
	}
	t.code = "{ " + strings.Join(members, ", ") + " }"
	return t
}

// The grammar of the code that a fold does not evaluate. @S is a statement, @O an object, @L a
// place that holds one, @C a condition and @V any value. A capital letter after `@` is such a
// hole, and `$` a name of the production's own.
var grammar = map[byte]struct{ leaves, branches []string }{
	'S': {
		[]string{
			"@L = @O;", "@L = @O;", "@L = @O;", "@O.a = @V;", "@O[0] = 5;", "@O.z = 1;", "t.z = 1;", "box.p.z = 1;", "delete @O.a;", "n++;",
			"Object.assign(@O, { b: 3 });", "[].push.call(@O, @V);", "u.push(@O);", "u.pop();", "u.unshift(@O);", "u.reverse();", "u.length = 0;",
			"Object.freeze(@O);", "console.log(@V);", "@V;", "[t, box.p] = [box.p, t];", "box[yes ? 'p' : 'r'] = @O;", "delete box.r;", "box.r.z = 1;",
			"Object.defineProperty(@O, 'k', { value: 1, enumerable: @C, configurable: true, writable: true });", "for (const $ of u) $.z = 1;", "if (@C) throw new Error();",
			"Reflect.set(@O, 'a', 4);", "#a.sort();", "#a.splice(#n, 1);", "#a.fill(0, 1);", "#a.slice().reverse();",
			"String.prototype.trim = () => 'patched';", "Object.prototype.missing = { x: 8 };", "Array.prototype.toString = () => 'patched';",
			"Array.prototype.extra = 1;", "if (@C) throw new Error();", "if (@C) #o.z = 1;", "structuredClone(#o).z = @V;", "n += @V;",
		},
		[]string{
			"@S @S", "@S @S", "@S @S @S", "if (@C) { @S }", "if (@C) { @S } else { @S }", "for (let $ = 0; $ < 2; $++) { @S @S }",
			"for (let $ = yes ? 2 : 0; $ > 0; $--) { @S @S }", "for (const $ of [0, 1]) { @S if (@C) break; @S }",
			"for (const $ in @O) { if (@C) continue; @S }", "do { @S if (@C) break; @S } while (false);", "$: { @S if (@C) break $; @S }",
			"switch (@V) { case 0: @S case 1: @S break; default: @S }", "try { @S @S } catch { @S }", "try { @S } finally { @S }",
			"try { if (@C) throw @O; @S } catch ($) { t = $; }", "try { @S new URL(yes ? '' : 'a:b'); @S } catch {}",
			"(() => { if (@C) return; @S })();", "function $() { @S } $(); $();", "function $() { @S }", "const $ = () => { @S }; @S $();",
			"function $(k) { if (k > 0) { @S $(k - 1); @S } } $(yes ? 2 : 0);", "((t) => { @S })(@O);", "[1, 2].forEach(() => { @S });",
			"u.some((t) => { @S return @C; });", "({ get k() { @S return 1; } }).k;", "({ set k(t) { @S } }).k = @O;",
			"`${{ toString() { @S return ''; } }}`;", "class $ { static { @S } }", "class $ { f = (() => { @S })(); } if (@C) new $();",
			"class $ { m() { @S } } new (class extends $ { m() { super.m(); } })().m();", "enum $ { A = (() => { @S return 1; })() }",
			"function* $() { @S yield; @S } const $i = $(); $i.next(); @S $i.next();", "(async () => { @S await 0; @S })().catch(() => {}); @S",
			"Promise.resolve(@O).then((t) => { @S }).catch(() => {});", "const $ = @O; @S $.z = 2;", "for (const $ of [@O, @O]) { @S t = $; }", "for (const $ in @O) { @S }", "const { a: $ = @O } = @O; t = $;",
		},
	},
	'L': {[]string{"t", "t", "box.p", "u[0]", "box.q[0]"}, nil},
	'O': {
		[]string{"#o", "#o", "#a", "t", "t", "box.p", "({})", "({})", "[]", "(u[0] ?? {})", "(box.q[0] ?? {})"},
		[]string{
			"({ ...@O })", "({ a: @O })", "({ a: @O }).a", "[@O, @O][yes ? 1 : 0]", "(@C ? @O : @O)", "((x) => x)(@O)", "Object.create(@O)",
			"new Map([[1, @O], [@V, @O]]).get(1)", "[...new Set([@O, @O])][0]", "(Object.values(@O).find((x) => x && typeof x === 'object') ?? {})",
			"[@O, @O].filter(() => @C).concat([{}])[0]", "[@O, @O].sort(() => -1)[0]", "[@O, @O].reduce((x, y) => @C ? x : y)", "new Proxy(@O, {})",
			"Object.assign({}, @O)", "(t = @O)", "(function* () { yield @O; })().next().value", "JSON.parse(JSON.stringify(#o))",
			"new (class { constructor(public k) {} })(@O).k", "Object.fromEntries(Object.entries(@O))", "[[@O], @O].flat().concat([{}]).at(0)",
		},
	},
	'C': {
		[]string{"yes", "no", "yes", "no", "true", "false", "n > 0", "#b", "u.length > 0"},
		[]string{
			"(@V === @V)", "(@O === @O)", "(@V == @V)", "(@V < @V)", "!@V", "('a' in @O)", "(@O instanceof Array)", "Array.isArray(@V)", "(@C && @C)",
			"Object.isFrozen(@O)", "u.includes(@O)", "/^[a-z]+$/.test(#s)", "Number.isInteger(@V)", "#a.every((x) => x)", "(typeof @V === 'object')",
		},
	},
	'V': {
		[]string{"#n", "#s", "#?", "n", "0", "1", "t.z", "u.length"},
		[]string{
			"@O", "@O.a", "@O.a.b", "@C", "(@V + @V)", "(#n % #n)", "(#n << #n)", "(#n ** 2)", "`${@V}`", "Object.keys(@O).length", "Object.keys(@O)[0]",
			"new Set(#a).size", "#a.slice(#n, #n).length", "#a.at(#n)", "#a.findIndex((x) => !x)", "[...#a].sort()[0]", "#a.flat().length",
			"Math.max(#n, #n)", "Math.round(#n)", "Number(@V)", "parseInt(#s)", "[...#s].length", "[...#a].splice(#n).length", "(@V ?? @V)", "@V?.length",
		},
	},
}

var unmodelledForm = regexp.MustCompile(`class|try|switch|break|continue|for \(let|Prox|Promise|async|function\*|Map|Reflect|defineProp|create|prototype|[gs]et k|instanceof|toString|call\(|splice|fill|unshift|isFrozen|\] = \[`)

var production = regexp.MustCompile(`@[A-Z]`)

func (g *generator) script() string { return g.derive('S', 1+g.IntN(3)) }

func (g *generator) derive(symbol byte, depth int) string {
	rule := grammar[symbol]
	form := ""
	for form == "" || g.avoidsUnmodelled && unmodelledForm.MatchString(form) {
		if form = g.pick(rule.leaves...); depth > 0 && rule.branches != nil && (symbol == 'S' || g.IntN(2) == 0) {
			form = g.pick(rule.branches...)
		}
	}
	name := g.name()
	form = strings.NewReplacer("${", "${", "$/", "$/", "$", name).Replace(form)
	if symbol != 'S' && strings.HasPrefix(form, "#") || symbol == 'V' {
		form = "(" + form + ")"
	}
	return production.ReplaceAllStringFunc(g.fill(form, 0), func(h string) string {
		if symbol == 'S' && h[1] != 'S' {
			return g.derive(h[1], g.IntN(3))
		}
		return g.derive(h[1], depth-1)
	})
}
