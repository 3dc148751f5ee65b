package extract

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tsad-dl/tsad-dl/extract/internal/hosting"
	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/js"
)

const (
	serializerPath = "<serializer>.mjs"
	// outputDirectory, in the project, stands for the directory of the output, which code cannot see.
	outputDirectory = ".tsad-dl-output"
)

// SerializeOptions say what a host's serializer is to write.
type SerializeOptions struct {
	// Serializer is its name, which for chant is a lexicon's.
	Serializer string
	// OutputName is the base name of the output file. If it is empty, the output is Serialized.Text
	// or, with ToDirectory, only the files beside it.
	OutputName  string
	ToDirectory bool
	// Format is "json", "yaml", or empty to leave the choice to the serializer.
	Format string
	// Environment names the environment that is built, or is empty.
	Environment string
	// HostChecks asks for those of the host's checks that can only refuse a build, and that it may otherwise skip.
	HostChecks bool
}

// Serialized is what a host's serializer wrote. The keys of the maps are local paths with `/`.
type Serialized struct {
	Text []byte
	// Files are in the directory of the output, and ProjectFiles in that of the project.
	Files, ProjectFiles map[string][]byte
	Warnings            []string
	// SkippedChecks says that the host has checks which only HostChecks applies.
	SkippedChecks bool
	// Exports are those of each file of the project, by path, from which the output was made.
	Exports map[string]*js.Object
}

// A SerializerError has the reasons for which a host refuses to build a project.
type SerializerError struct {
	Host     string
	Messages []string
}

func (e *SerializerError) Error() string {
	return fmt.Sprintf("the host %s refuses the build:\n  %s", e.Host, strings.Join(e.Messages, "\n  "))
}

// A serialization is one use of a host's serializer.
type serialization struct {
	*Project
	module  js.Live
	request js.Value
	exports map[string]*js.Object
}

// Serialize returns the host's own output for the exports that [Project.Run] gives (F-Host-NoSubstitution).
// It uses up the engine, so p must come from [Project.PrepareRun].
func (p *Project) Serialize(ctx context.Context, runs func(path string) bool, options SerializeOptions) (*Serialized, error) {
	p.loader.hasRun = true
	s := &serialization{Project: p, exports: map[string]*js.Object{}}
	if err := s.createRequest(ctx, options); err != nil {
		return nil, err
	}
	if err := s.loadSerializer(); err != nil {
		return nil, fmt.Errorf("cannot load the serializer of the host %s: %w", p.Host.Name, err)
	}
	if _, err := s.callSerializer("prepare"); err != nil {
		return nil, err
	}
	modules, err := s.collectModules(func(path string) bool { return p.File(path).Reason != nil || runs(path) })
	if err != nil {
		return nil, err
	}
	result, err := s.callSerializer("serialize", modules)
	if err != nil {
		return nil, err
	}
	return s.readResult(result)
}

// collectModules runs the files that must run, and returns each discovered file with its exports.
// A file that folds gives its folded values even if the config has run it, since other folds hold those.
func (s *serialization) collectModules(runs func(path string) bool) (_ js.Value, err error) {
	if err := s.loader.engine.Run(s.ListEntryFiles(runs)); err != nil {
		return nil, err
	}
	var modules []js.Value
	for i, m := range s.Graph.Modules {
		exports := s.Files[i].Exports
		if runs(m.Path) && (m.Discovered || s.loader.engine.HasRun(m.Path)) {
			if exports, err = s.loader.engine.Exports(m.Path); err != nil {
				return nil, err
			}
		}
		if s.exports[m.Path] = exports; m.Discovered {
			modules = append(modules, js.NewObject([]js.Property{{Key: "file", Value: js.String("/" + m.FSPath)}, {Key: "exports", Value: exports}}))
		}
	}
	return js.NewArray(modules), nil
}

func (s *serialization) loadSerializer() (err error) {
	e := s.loader.engine
	e.GrantReads(s.mayRead)
	if s.module, err = e.Import(serializerPath); err != nil {
		return err
	}
	replacements, err := s.callSerializer("listReplacements")
	for _, module := range listProperties(replacements) {
		for _, export := range listProperties(module.Value) {
			if err := e.ReplaceExport(module.Key, serializerPath, export.Key, export.Value); err != nil {
				return err
			}
		}
	}
	return err
}

// mayRead admits what the host's own build needs to find its settings, and the texts that the build
// has read already. Other files beside the config need the grant to read, since a project could have any of them copied to the output.
func (s *serialization) mayRead(function, name string, exists bool) bool {
	file, root := s.loader.files.full(name), s.Graph.Dir
	if s.config.ProjectConfig != nil {
		root = path.Dir(s.config.Path)
	}
	isInside, isAbove := source.IsWithin(file, root), source.IsWithin(root, path.Dir(file))
	switch {
	case !exists || !strings.HasPrefix(function, "read"):
		return isInside || isAbove
	case isInside && (s.loader.options.Allow.Read || strings.HasPrefix(function, "readdir")), s.Graph.FindFS(file) != nil:
		return true
	}
	return (isInside || isAbove) && hosting.IsSettingsFile(s.Host, path.Base(file))
}

func (s *serialization) createRequest(ctx context.Context, options SerializeOptions) error {
	l, directory := s.loader, path.Join("/", s.Graph.Dir)
	listFiles, err := l.engine.NewFunction(func(getArgument func() js.Value) (js.Value, error) {
		name, _ := getArgument().(js.String)
		return s.listFiles(ctx, string(name))
	})
	if err != nil {
		return err
	}
	members := []js.Property{{Key: "listFiles", Value: listFiles}, {Key: "hostChecks", Value: js.Bool(options.HostChecks)}, {Key: "params", Value: l.host.params.Supplied}}
	if s.Host.Adapter != "" {
		adapter, err := l.engine.Import(adapterPath)
		if err != nil {
			return err
		}
		members = append(members, js.Property{Key: "adapter", Value: adapter})
	}
	texts := map[string]string{"name": options.Serializer, "directory": directory, "environment": options.Environment, "format": options.Format}
	if options.OutputName != "" || options.ToDirectory {
		texts["output"] = path.Join(directory, outputDirectory) + "/" + options.OutputName
	}
	if s.config.ProjectConfig != nil {
		texts["config"] = "/" + s.config.Path
	}
	for _, key := range slices.Sorted(maps.Keys(texts)) {
		if texts[key] != "" {
			members = append(members, js.Property{Key: key, Value: js.String(texts[key])})
		}
	}
	s.request = js.NewObject(members)
	return nil
}

// listFiles returns the absolute paths of the files that are discovered in a directory, which may be that of a nested project.
func (s *serialization) listFiles(ctx context.Context, directory string) (_ js.Value, err error) {
	graph := s.Graph
	if !path.IsAbs(directory) {
		return nil, fmt.Errorf("the directory %q of a nested project depends on the working directory; derive it from import.meta.dirname", directory)
	} else if directory = source.FSPath(directory); directory != graph.Dir {
		options := s.loader.options
		options.Include, options.Exclude, options.SourceCache = nil, nil, nil
		if graph, _, err = loadProject(ctx, s.loader.files.fsys, directory, &options, nil); err != nil {
			return nil, err
		}
	}
	var files []js.Value
	for _, m := range graph.Modules {
		if m.Discovered {
			files = append(files, js.String("/"+m.FSPath))
		}
	}
	return js.NewArray(files), nil
}

// callSerializer returns the result of one of the serializer's functions, unless that lists errors.
func (s *serialization) callSerializer(name string, args ...js.Value) (js.Value, error) {
	function, err := s.module.Get(name)
	if err != nil || function == js.Undefined && name != "serialize" {
		return nil, err
	}
	if function.Kind() != js.KindFunction {
		return nil, fmt.Errorf("the serializer of the host %s does not export the function %s", s.Host.Name, name)
	}
	result, err := s.loader.engine.Await(function.(js.Live), append([]js.Value{s.request}, args...)...)
	if err != nil {
		return nil, err
	}
	if messages := listTexts(getMember(result, "errors")); len(messages) > 0 {
		return nil, &SerializerError{s.Host.Name, messages}
	}
	return result, nil
}

func (s *serialization) readResult(result js.Value) (*Serialized, error) {
	serialized := &Serialized{Exports: s.exports, Files: map[string][]byte{}, ProjectFiles: map[string][]byte{}, Warnings: listTexts(getMember(result, "warnings"))}
	serialized.SkippedChecks = getMember(result, "skippedChecks") == js.Bool(true)
	if text := getMember(result, "text"); text != js.Undefined {
		var err error
		if serialized.Text, err = encodeText(text); err != nil {
			return nil, fmt.Errorf("the serializer's `text` %w", err)
		}
	}
	for _, file := range listProperties(getMember(result, "files")) {
		name := source.Relative(s.Graph.Dir, source.FSPath(path.Clean(file.Key)))
		files := serialized.ProjectFiles
		if rest, isOutput := strings.CutPrefix(name, outputDirectory+"/"); isOutput {
			name, files = rest, serialized.Files
		} else if !path.IsAbs(file.Key) || !slices.ContainsFunc(s.Host.Serializer.ProjectDirectories, func(d string) bool { return source.IsWithin(name, d) }) {
			return nil, fmt.Errorf("the serializer's file %q is outside the directory of the output", source.Relative(outputDirectory, name))
		}
		var err error
		if files[name], err = encodeText(file.Value); err != nil {
			return nil, fmt.Errorf("the serializer's file %q %w", name, err)
		}
	}
	return serialized, nil
}

func encodeText(value js.Value) ([]byte, error) {
	text, isString := value.(js.String)
	if !isString {
		return nil, fmt.Errorf("is of kind %s, and not a string", value.Kind())
	} else if !utf8.ValidString(string(text)) {
		return nil, errors.New("has half of a surrogate pair, which UTF-8 cannot hold")
	}
	return []byte(text), nil
}

func listProperties(value js.Value) []js.Property {
	if object, ok := value.(*js.Object); ok {
		return object.Properties()
	}
	return nil
}

func getMember(value js.Value, key string) js.Value {
	if object, ok := value.(*js.Object); ok {
		member, _ := object.Get(key)
		return member
	}
	return js.Undefined
}

func listTexts(value js.Value) (texts []string) {
	if array, ok := value.(*js.Array); ok {
		for _, item := range array.Items() {
			if text, ok := item.(js.String); ok {
				texts = append(texts, string(text))
			} else {
				texts = append(texts, js.Inspect(item))
			}
		}
	}
	return texts
}
