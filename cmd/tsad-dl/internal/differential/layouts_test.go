package differential

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestLayoutsEqualTsx(t *testing.T) { compareWithTsx(t, 200, generateLayout) }

// A layout generates a project whose modules report which files they got, and in what shape.
type layout struct {
	*rand.Rand
	project
	// isFoldable restricts the code to what folds, so that the fold is compared and not only the engine.
	isFoldable bool
	modules    []*layoutModule
	// packages holds each package.json by its directory, and paths is that of the tsconfig.
	packages map[string]*layoutPackage
	paths    object
	// hasBaseURL says that bare specifiers are relative to the root.
	hasBaseURL bool
	nameCount  int
	// workspaceParent puts the workspace package inside the project's directory or beside it.
	workspaceParent string
}

type layoutPackage struct {
	name, moduleType, main string
	exports, imports       object
}

type layoutModule struct {
	// stem is the path without the extension, and root the directory of its package.
	stem, extension, root string
	index                 int
	usesModuleSyntax      bool
}

func (m *layoutModule) path() string { return m.stem + m.extension }

// An object is JSON with ordered keys, which alternate with their values.
type object []any

func (o object) MarshalJSON() ([]byte, error) {
	var members []string
	for member := range slices.Chunk(o, 2) {
		members = append(members, toJSON(member[0])+":"+toJSON(member[1]))
	}
	return []byte("{" + strings.Join(members, ",") + "}"), nil
}

func toJSON(value any) string {
	text, _ := json.Marshal(value) // only strings, booleans, lists and objects
	return string(text)
}

func (l *layout) hasChance(percent int) bool { return l.IntN(100) < percent }

func pickOne[T any](l *layout, choices ...T) T { return choices[l.IntN(len(choices))] }

func (l *layout) newName(prefix string) string {
	l.nameCount++
	return fmt.Sprint(prefix, l.nameCount)
}

func generateLayout(seed uint64) project {
	l := &layout{Rand: rand.New(rand.NewPCG(seed, 0)), packages: map[string]*layoutPackage{}}
	l.files, l.symlinks = map[string]string{}, map[string]string{}
	l.isFoldable, l.hasBaseURL = l.hasChance(35), l.hasChance(25)
	l.directory = pickOne(l, ".", ".", "app")
	l.workspaceParent = pickOne(l, ".", l.directory)
	l.addPackage(".", "self")
	main := l.addModule(path.Join(l.directory, "main"), pickOne(l, ".ts", ".ts", ".ts", ".mts"), ".")
	main.usesModuleSyntax, l.entry = true, path.Base(main.path())
	for range 1 + l.IntN(4) {
		l.addRandomModule()
	}
	for _, m := range l.modules[1:] {
		entry, isInside := strings.CutPrefix(m.path(), strings.TrimPrefix(l.directory+"/", "./"))
		if isInside && !l.isFoldable && (m.extension == ".ts" || m.extension == ".mts") && !strings.HasPrefix(entry, "node_modules/") && l.hasChance(50) {
			l.otherEntries = append(l.otherEntries, entry)
		}
	}
	for _, m := range l.modules {
		l.files[m.path()] = l.generateText(m)
	}
	for _, m := range l.modules[1:] {
		l.addCompetitors(m)
	}
	l.writeTsconfig()
	for directory, p := range l.packages {
		content := object{"name", p.name}
		for field := range slices.Chunk(object{"type", p.moduleType, "main", p.main, "exports", p.exports, "imports", p.imports}, 2) {
			if text := toJSON(field[1]); text != `""` && text != "{}" {
				content = append(content, field...)
			}
		}
		l.files[path.Join(directory, "package.json")] = toJSON(content)
	}
	return l.project
}

func (l *layout) addPackage(directory, name string) {
	if l.packages[directory] == nil {
		l.packages[directory] = &layoutPackage{name: name, moduleType: pickOne(l, "module", "module", "", "", "commonjs")}
	}
}

func (l *layout) addModule(stem, extension, root string) *layoutModule {
	m := &layoutModule{stem: stem, extension: extension, root: root, index: len(l.modules)}
	m.usesModuleSyntax = extension != ".cjs" && (l.isESModule(m) || l.isFoldable || l.hasChance(65))
	l.modules = append(l.modules, m)
	return m
}

func (l *layout) isESModule(m *layoutModule) bool {
	return m.extension == ".mts" || m.extension == ".mjs" || l.packages[m.root].moduleType == "module" && m.extension != ".cts" && m.extension != ".cjs"
}

func (l *layout) pickExtension() string {
	if l.isFoldable && l.hasChance(85) {
		return ".ts"
	}
	return pickOne(l, ".ts", ".ts", ".ts", ".ts", ".js", ".js", ".mts", ".cts", ".mjs", ".cjs", ".tsx", ".jsx", ".json")
}

func (l *layout) addRandomModule() {
	root, extension := ".", l.pickExtension()
	switch kind := l.IntN(10); {
	case kind == 0:
		root = path.Join(l.directory, "nested")
		l.addPackage(root, "nested")
	case kind == 1:
		root = path.Join(l.workspaceParent, "packages/workspace")
		l.addPackage(root, "workspace")
		l.symlinks["node_modules/workspace"] = "../" + root
	case kind == 2 && !l.isFoldable:
		name := pickOne(l, "dependency", "@scope/dependency")
		root, extension = "node_modules/"+name, pickOne(l, ".js", ".js", extension)
		l.addPackage(root, name)
	}
	directory := pickOne(l, "", "", "lib", "lib/deep")
	if root == "." && l.hasChance(80) {
		directory = path.Join(l.directory, directory)
	}
	name := l.newName("m") + pickOne(l, "", "", "", "", ".config", "/index", "/index", " é")
	l.addModule(path.Join(root, directory, name), extension, root)
}

// addCompetitors adds files that a specifier of m could name instead of it.
func (l *layout) addCompetitors(m *layoutModule) {
	for l.hasChance(35) {
		stem := pickOne(l, m.stem, m.stem, m.stem, m.stem+"/index", m.path(), strings.TrimSuffix(m.stem, "/index"))
		other := &layoutModule{stem: stem, extension: l.pickExtension(), root: m.root, index: m.index}
		if other.usesModuleSyntax = other.extension != ".cjs"; l.files[other.path()] == "" {
			l.files[other.path()] = l.generateExports(other, nil)
		}
	}
}

func (l *layout) writeTsconfig() {
	options := object{}
	if l.hasBaseURL {
		options = append(options, "baseUrl", ".")
	}
	if len(l.paths) > 0 {
		options = append(options, "paths", l.paths)
	}
	for _, name := range []string{"allowJs", "checkJs", "verbatimModuleSyntax", "preserveValueImports", "strict", "useDefineForClassFields"} {
		if l.hasChance(15) {
			options = append(options, name, l.hasChance(80))
		}
	}
	config := object{"compilerOptions", options}
	if l.hasChance(20) {
		config = append(config, pickOne(l, "include", "exclude", "files"), []string{pickOne(l, "lib", "app", "**/*", "*.ts", "**/m?.ts", "main.ts", "**/deep", "app/**/*.mts")})
	}
	switch kind := l.IntN(20); {
	case kind < 4:
		l.files["base.json"] = toJSON(config)
		config = object{"extends", pickOne[any](l, "./base", "./base.json", []string{"./base.json"})}
	case kind == 4:
		config = append(config, "extends", "./absent.json")
	case kind == 5:
		l.files["node_modules/preset/tsconfig.json"] = `{"compilerOptions": {"verbatimModuleSyntax": true}}`
		config = append(config, "extends", pickOne(l, "preset", "preset/tsconfig", "preset/tsconfig.json"))
	case kind == 6:
		l.files[path.Join(l.directory, "lib/tsconfig.json")] = `{"compilerOptions": {"verbatimModuleSyntax": true, "baseUrl": "."}}`
	case kind == 7:
		l.files["node_modules/typescript/package.json"] = toJSON(object{"version", pickOne(l, "5.9.3", "6.0.0")})
	case len(options) == 0:
		return
	}
	l.files["tsconfig.json"] = toJSON(config)
}

// spellPath returns one of the ways to write the path of m from a directory. A few name no file.
func (l *layout) spellPath(directory string, m *layoutModule) string {
	relative, _ := filepath.Rel(directory, m.stem) // both are relative to the root
	stem := filepath.ToSlash(relative)
	if !strings.HasPrefix(stem, "../") {
		stem = "./" + stem
	}
	isImplicit := slices.Contains([]string{".ts", ".tsx", ".js", ".jsx", ".json"}, m.extension)
	switch kind := l.IntN(20); {
	case kind < 5:
		return stem + strings.Replace(strings.Replace(m.extension, "tsx", pickOne(l, "js", "jsx"), 1), "ts", "js", 1)
	case kind < 12 && isImplicit:
		if parent, isIndex := strings.CutSuffix(stem, "/index"); isIndex {
			return parent + pickOne(l, "", "", "/", "/.", "/index")
		}
		return stem
	case kind == 12 && l.hasChance(30):
		return stem + pickOne(l, "", ".js", ".ts", ".mjs", "/")
	}
	return stem + m.extension
}

// generateTarget returns a value for `exports` or `imports` that leads to m under most conditions.
func (l *layout) generateTarget(target string, m *layoutModule) any {
	if l.hasChance(45) {
		return target
	}
	other := &layoutModule{stem: path.Join(m.root, l.newName("other")), extension: pickOne(l, ".ts", ".js"), root: m.root, index: m.index, usesModuleSyntax: true}
	l.files[other.path()] = l.generateExports(other, nil)
	otherTarget := "./" + path.Base(other.path())
	condition := pickOne(l, "import", "require", "node", "module-sync", "types", "browser", "node-addons")
	return pickOne[any](l,
		object{"import", target, "require", otherTarget}, object{"require", target, "import", otherTarget},
		object{condition, otherTarget, "default", target}, object{"default", target, condition, otherTarget},
		object{"node", object{condition, otherTarget}, "default", target}, object{condition, nil, "default", target},
		[]any{pickOne[any](l, "../outside.ts", "/absolute.ts", nil, "./node_modules/a.js", "./lib/../a.ts", object{condition, otherTarget}), target},
	)
}

// addMapping adds an entry for m to `exports` or `imports`, and returns the key as a specifier spells it.
func (l *layout) addMapping(table *object, prefix string, m *layoutModule) string {
	key, target := prefix+l.newName("key"), l.spellPath(m.root, m)
	if l.hasChance(60) {
		*table = append(*table, key, l.generateTarget(target, m))
		return key
	}
	suffix := pickOne(l, "", path.Ext(path.Base(target)))
	*table = append(*table, key+"*", pickOne[any](l, nil, "./absent.js"), key+"/*"+suffix, l.generateTarget("./*"+suffix, m))
	return key + target[1:]
}

// generateSpecifier returns a specifier for m in the module from, and adds the configuration that it needs.
func (l *layout) generateSpecifier(from, m *layoutModule) string {
	p, isInstalled := l.packages[m.root], strings.HasPrefix(m.root, "node_modules/")
	switch kind := l.IntN(20); {
	case from.root != m.root && (isInstalled || p.name == "workspace") && l.hasChance(10):
		key, own := l.newName("#package"), l.packages[from.root]
		target := l.generateSpecifier(from, m)
		own.imports = append(own.imports, key, target)
		return key
	case from.root != m.root && (isInstalled || p.name == "workspace") && kind < 18:
		if len(p.exports) == 0 && p.main == "" && kind < 5 {
			p.main = strings.TrimPrefix(l.spellPath(m.root, m), pickOne(l, "", "./"))
			return p.name
		}
		if len(p.exports) == 0 && kind < 11 {
			return p.name + l.spellPath(m.root, m)[1:]
		}
		if len(p.exports) == 0 && kind < 14 {
			p.exports = object{".", l.generateTarget(l.spellPath(m.root, m), m)}
			return p.name
		}
		return p.name + l.addMapping(&p.exports, "./", m)[1:]
	case from.root == m.root && kind < 4:
		return l.addMapping(&p.imports, "#", m)
	case from.root == m.root && kind == 4:
		return p.name + l.addMapping(&p.exports, "./", m)[1:]
	case strings.HasPrefix(from.root, "node_modules/") && l.hasChance(90):
	case kind < 8:
		key := l.newName(pickOne(l, "@", "~", "app:", "#alias"))
		if l.hasChance(40) {
			l.paths = append(l.paths, key, []string{l.spellPath(".", m)})
			return key
		}
		l.paths = append(l.paths, key+"*", []string{"./absent/*"}, key+"/*", []string{"./absent/*", pickOne(l, "./*", "${configDir}/*")})
		return key + l.spellPath(".", m)[1:]
	case kind < 12 && l.hasBaseURL:
		return l.spellPath(".", m)[2:]
	case kind == 12:
		link := l.newName("link")
		l.symlinks[path.Join(path.Dir(from.stem), link)] = path.Dir(l.spellPath(path.Dir(from.stem), &layoutModule{stem: path.Dir(m.stem) + "/a"}))
		return "./" + link + l.spellPath(path.Dir(m.stem), m)[1:]
	}
	return l.spellPath(path.Dir(from.stem), m)
}
