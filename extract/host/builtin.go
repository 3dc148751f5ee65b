package host

import (
	"bytes"
	"embed"
	"encoding/json"
	"io/fs"
	"path"
	"strings"
	"sync"

	"github.com/tsad-dl/tsad-dl/extract/internal/packagejson"
)

//go:embed builtin
var builtinFiles embed.FS

// BuiltinNames returns the names that Builtin knows, sorted.
func BuiltinNames() (names []string) {
	files, _ := fs.Glob(builtinFiles, builtinPath("*")) // the pattern is valid
	for _, file := range files {
		names = append(names, strings.TrimSuffix(path.Base(file), ".json"))
	}
	return names
}

// BuiltinPrefix, before a built-in host's name, names its adapter.
const BuiltinPrefix = "builtin:"

// ReadModule returns the text of an adapter or a serializer. directory is that of the description in fsys.
func ReadModule(fsys fs.FS, directory, module string) ([]byte, error) {
	if name, isBuiltin := strings.CutPrefix(module, BuiltinPrefix); isBuiltin {
		return builtinFiles.ReadFile("builtin/" + name + ".js")
	}
	return fs.ReadFile(fsys, path.Join(directory, module))
}

// Builtin returns a description that comes with the program.
func Builtin(name string) (*Description, bool) {
	data, err := builtinFiles.ReadFile(builtinPath(name))
	if err != nil {
		return nil, false
	}
	d, err := Parse(name, data)
	return d, err == nil
}

// BuiltinSummaries returns, of each built-in description, only what identifies its projects: Name, Config, Plugins,
// Params and the package of the parameters. To parse the whole would add a tenth to a small project's time.
func BuiltinSummaries() []*Description { return readSummaries() }

var readSummaries = sync.OnceValue(func() (all []*Description) {
	for _, name := range BuiltinNames() {
		var parts struct {
			Plugins *Plugins
			Config  Config
			Params  Params
		}
		data, _ := builtinFiles.ReadFile(builtinPath(name))
		// The last member is nearly all of the text. Its packages are plugins, or that of the parameters.
		head, _, _ := bytes.Cut(data, []byte(`"packages":`))
		_ = json.Unmarshal(append(head, `"packages":{}}`...), &parts) // TestBuiltins would fail
		core := &Package{Name: packagejson.GetPackageName(parts.Params.Module)}
		all = append(all, &Description{Name: name, Plugins: parts.Plugins, Config: parts.Config, Params: parts.Params, Packages: []*Package{core}})
	}
	return all
})

func builtinPath(name string) string { return "builtin/" + name + ".json" }
