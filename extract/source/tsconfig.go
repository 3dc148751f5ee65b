package source

import (
	"cmp"
	"encoding/json"
	"errors"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/tsad-dl/tsad-dl/extract/internal/jsonc"
	"github.com/tsad-dl/tsad-dl/extract/internal/packagejson"
	"github.com/tsad-dl/tsad-dl/js"
)

// A tsconfig is a tsconfig.json with all that it extends. tsx runs a whole project under one, the
// nearest at or above its working directory.
type tsconfig struct {
	// directory is an absolute path, as are those of the settings.
	directory string
	// options are compilerOptions, and lists are files, include and exclude.
	options, lists map[string]setting
	// aliasError is an entry of `paths` that makes tsx fail on every specifier that is not a path.
	aliasError error
	matcher    fileMatcher
	// compilerJSON is the result of formatCompilerOptions, once it is needed.
	compilerJSON string
}

// A setting is a value, and the directory of the file that gives it, which its paths start from.
type setting struct {
	*jsonc.Node
	directory string
}

var errBaseNotFound = errors.New("a base of the tsconfig was not found")

// readTsconfig returns the project's tsconfig, or nil.
func (r *resolver) readTsconfig() (*tsconfig, error) {
	for directory := r.project; directory != nil; directory = directory.parent {
		file := r.findKind(directory, "tsconfig.json", fileEntry)
		if file == nil {
			continue
		}
		config := &tsconfig{directory: directory.absolutePath(), options: map[string]setting{}, lists: map[string]setting{}}
		if err := r.applyExtends(config, file, config.directory, map[*entry]bool{}); errors.Is(err, errBaseNotFound) {
			return nil, nil
		} else if err != nil {
			return nil, err
		}
		config.aliasError, config.matcher = config.checkAliases(), newFileMatcher(config)
		return config, nil
	}
	return nil, nil
}

// applyExtends adds the settings of a file that config lacks, then those of its bases, the last first.
// unfinished holds true for the files on the way here, and false for those that are done.
func (r *resolver) applyExtends(config *tsconfig, file *entry, directory string, unfinished map[*entry]bool) error {
	root, err := r.readConfig(file)
	if err != nil {
		return err
	}
	if err := checkTsconfig(root); err != nil {
		return err
	}
	for _, option := range slices.Backward(root.Get("compilerOptions").Members()) {
		if key := option.Key.Text(); config.options[key].Node == nil {
			config.options[key] = setting{option, directory}
		}
	}
	for _, key := range [...]string{"files", "include", "exclude"} {
		if config.lists[key].Node == nil {
			config.lists[key] = setting{root.Get(key), directory}
		}
	}
	unfinished[file] = true
	for _, name := range slices.Backward(listBases(root)) {
		base, baseDirectory, isUninstalled := r.findBase(directory, strings.ReplaceAll(name.Text(), `\`, "/"))
		switch open, seen := unfinished[base]; {
		case seen && !open:
		case isUninstalled: // packages need not be installed
			r.notes[name.Errorf("the base config %q was not found, so its settings are not applied", name.Text()).Error()] = true
		case base == nil:
			r.notes[name.Errorf("the base config %q was not found, so tsx applies no tsconfig", name.Text()).Error()] = true
			return errBaseNotFound
		case open:
			return name.Errorf("`extends` has a cycle through %s", r.relativePath(base))
		default:
			if err := r.applyExtends(config, base, baseDirectory, unfinished); err != nil {
				return err
			}
		}
	}
	unfinished[file] = false
	return nil
}

func listBases(root *jsonc.Node) []*jsonc.Node {
	extends := root.Get("extends")
	if extends.Text() != "" {
		return []*jsonc.Node{extends}
	}
	return extends.Items()
}

// checkTsconfig refuses a wrong type in the settings that decide resolution and erasure.
func checkTsconfig(root *jsonc.Node) (err error) {
	expect := func(n *jsonc.Node, what, expected string, kinds ...js.Kind) {
		if err == nil && n.Kind() > js.KindNull && !slices.Contains(kinds, n.Kind()) {
			err = n.Errorf("%s must be %s", what, expected)
		}
	}
	options := root.Get("compilerOptions")
	expect(root, "a tsconfig", "an object", js.KindObject)
	expect(root.Get("extends"), "`extends`", "a string or a list of strings", js.KindString, js.KindArray)
	for _, base := range listBases(root) {
		expect(base, "a base in `extends`", "a string", js.KindString)
	}
	expect(options, "`compilerOptions`", "an object", js.KindObject)
	expect(options.Get("baseUrl"), "`baseUrl`", "a string", js.KindString)
	expect(options.Get("verbatimModuleSyntax"), "`verbatimModuleSyntax`", "true or false", js.KindBool)
	expect(options.Get("paths"), "`paths`", "an object", js.KindObject)
	for _, targets := range options.Get("paths").Members() {
		expect(targets, "an entry of `paths`", "a list of strings", js.KindArray)
		for _, target := range targets.Items() {
			expect(target, "a target in `paths`", "a string", js.KindString)
		}
	}
	return err
}

// findBase returns the file that `extends` names, or nil, and the directory that its paths start from.
func (r *resolver) findBase(directory, name string) (file *entry, baseDirectory string, isUninstalled bool) {
	if name == ".." {
		name = "../tsconfig.json"
	}
	if rest, isAbsolute := r.cutRoot(name); isAbsolute {
		name = "/" + rest
	}
	if isPath(name) || strings.HasPrefix(name, ".") {
		name = joinPath(directory, name)
		return r.probeFile(name, "", ".json"), path.Dir(name), false
	}
	packageName, subpath := packagejson.Split(name)
	from := importer{directory: r.stat(directory), requires: true}
	file = r.requireInNode(from, name).file
	if file == nil || path.Ext(file.name) != ".json" || file.name == "package.json" {
		root := r.findPackage(from.directory, packageName)
		if root == "" {
			return nil, "", true
		}
		content, _ := r.readPackage(root) // a malformed one names no base
		if packagejson.HasExports(content) {
			if subpath, _ = packagejson.ResolveExports(content, subpath, []string{"require", "types"}); subpath == "" {
				return nil, "", false
			}
		} else if subpath == "." {
			subpath = cmp.Or(content.Get("tsconfig").Text(), "tsconfig.json")
		}
		if file = r.probeFile(joinPath(root, subpath), "", ".json", "/tsconfig.json"); file == nil {
			return nil, "", false
		}
	}
	return file, file.parent.absolutePath(), false
}

// resolvePath returns the absolute path for a path in a setting.
func (c *tsconfig) resolvePath(directory, name string) string {
	name = strings.ReplaceAll(name, `\`, "/")
	if rest, ok := strings.CutPrefix(name, "${configDir}"); ok {
		return joinPath(c.directory, "./"+rest)
	}
	return joinPath(directory, name)
}

func (c *tsconfig) checkAliases() error {
	hasBaseURL := c.options["baseUrl"].Text() != ""
	for _, alias := range c.options["paths"].Members() {
		if strings.Count(alias.Key.Text(), "*") > 1 {
			return alias.Key.Errorf("a key of `paths` can have at most one `*`")
		}
		for _, target := range alias.Items() {
			if text := target.Text(); strings.Count(text, "*") > 1 {
				return target.Errorf("a target in `paths` can have at most one `*`")
			} else if !hasBaseURL && !isPath(text) && !strings.HasPrefix(text, "${configDir}") {
				return target.Errorf("without `baseUrl`, a target in `paths` must start with \"./\" or \"../\"")
			}
		}
	}
	return nil
}

// matchAlias returns the absolute paths that `paths` or `baseUrl` gives a specifier, and the key of `paths` that matches.
func (c *tsconfig) matchAlias(specifier string) (targets []string, key string) {
	if c == nil {
		return nil, ""
	}
	paths, baseURL := c.options["paths"], c.options["baseUrl"]
	base := paths.directory
	if baseURL.Text() != "" {
		base = c.resolvePath(baseURL.directory, baseURL.Text())
	}
	match, starText := paths.Get(specifier), "*"
	if match == nil || strings.Contains(specifier, "*") {
		longestPrefix := -1
		for _, alias := range paths.Members() {
			prefix, suffix, isPattern := strings.Cut(alias.Key.Text(), "*")
			if isPattern && len(prefix) > longestPrefix && strings.HasPrefix(specifier, prefix) && strings.HasSuffix(specifier, suffix) {
				match, longestPrefix = alias, len(prefix)
				starText = specifier[len(prefix):max(len(prefix), len(specifier)-len(suffix))]
			}
		}
	}
	if match == nil {
		if baseURL.Text() == "" {
			return nil, ""
		}
		return []string{strings.TrimSuffix(base, "/") + "/" + specifier}, ""
	}
	for _, target := range match.Items() {
		targets = append(targets, strings.Replace(c.resolvePath(base, target.Text()), "*", starText, 1))
	}
	return targets, match.Key.Text()
}

func (c *tsconfig) allowsJS() bool {
	return c != nil && cmp.Or(c.options["allowJs"].Node, c.options["checkJs"].Node).IsTrue()
}

// includesFile reports whether a file is compiled with the options of the tsconfig.
func (c *tsconfig) includesFile(file *entry) bool {
	return c != nil && c.matcher.matches(file.absolutePath())
}

func (r *resolver) findErasure(file *entry) erasure {
	c := r.tsconfig
	if c == nil {
		return erasure{}
	}
	verbatim := c.options["verbatimModuleSyntax"].IsTrue()
	unused := strings.ToLower(c.options["importsNotUsedAsValues"].Text())
	e := erasure{
		keepsStatements: verbatim || unused == "preserve" || unused == "error",
		keepsNames:      verbatim || c.options["preserveValueImports"].IsTrue(),
	}
	if e == (erasure{}) || !c.includesFile(file) {
		return erasure{}
	}
	return e
}

// formatCompilerOptions returns, as JSON for esbuild, the options that a file is compiled with, or "".
func (r *resolver) formatCompilerOptions(file *entry) string {
	c := r.tsconfig
	if !c.includesFile(file) {
		return ""
	}
	if c.compilerJSON != "" {
		return c.compilerJSON
	}
	options := map[string]js.Value{}
	// tsx applies the defaults of the installed TypeScript, which decide how class fields are defined.
	if major := r.readTypeScriptVersion(); major >= 6 {
		options["strict"] = js.Bool(true)
	} else if major >= 4 && !strings.HasPrefix(strings.ToLower(c.options["module"].Text()), "node") {
		options["target"] = js.String("es5")
	}
	for key, option := range c.options {
		if kind := option.Kind(); (kind == js.KindBool || kind == js.KindString) && key != "baseUrl" {
			options[key] = option.Scalar
		}
	}
	text, _ := json.Marshal(map[string]any{"compilerOptions": options}) // booleans and strings always encode
	c.compilerJSON = string(text)
	return c.compilerJSON
}

// readTypeScriptVersion returns the major version of the installed TypeScript, or 0.
func (r *resolver) readTypeScriptVersion() int {
	root := r.findPackage(r.stat(r.tsconfig.directory), "typescript")
	if root == "" {
		return 0
	}
	content, _ := r.readPackage(root) // tsx ignores a malformed one
	text, _, _ := strings.Cut(content.Get("version").Text(), ".")
	major, _ := strconv.Atoi(text)
	return major
}

// HasCompilerOption reports whether the project's tsconfig sets the boolean option name to true.
func (g *Graph) HasCompilerOption(name string) bool {
	config := g.resolver.tsconfig
	return config != nil && config.options[name].IsTrue()
}
