package queries

import (
	"io/fs"
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/facts"
	"github.com/tsad-dl/tsad-dl/solver"
)

const libraryDirectory = "library"

// Library returns the relations of library/, sorted by name. Each is a .dl file whose first line is
// its meaning. One without clauses has the supplier facts.ExtractedValues, and needs solver.Model.Supply.
func Library() (relations []facts.Declaration) {
	entries, _ := fs.ReadDir(files, libraryDirectory) // embedded files cannot fail
	for _, entry := range entries {
		name := strings.TrimSuffix(entry.Name(), ".dl")
		source := readSource(libraryDirectory + "/" + name)
		program, _ := solver.Parse(source) // a test links each of them
		meaning, _, _ := strings.Cut(strings.TrimPrefix(source.Text, "// "), "\n")
		relation := facts.Declaration{Name: name, Attributes: program.Columns(name), Source: facts.Derived, Meaning: strings.TrimSpace(meaning)}
		if !program.Defines(name) {
			relation.Source = facts.ExtractedValues
		}
		relations = append(relations, relation)
	}
	return relations
}

// Link extends model by the sources, and by each relation of the [Library] that they or goalRelations
// use without a clause or a declaration. So a program's own relation always keeps its name.
func Link(model *solver.Model, goalRelations []string, sources ...solver.Source) (*solver.Model, error) {
	for sources = slices.Clip(sources); ; {
		program, sourceCount := model.Program(), len(sources)
		if sourceCount > 0 {
			var err error
			if program, err = program.With(sources...); err != nil {
				return nil, err
			}
		}
		for _, name := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(program.Relations(), goalRelations)))) {
			if source := readSource(libraryDirectory + "/" + name); source.Text != "" && !program.Defines(name) && program.Columns(name) == nil {
				sources = append(sources, source)
			}
		}
		switch len(sources) {
		case 0:
			return model, nil
		case sourceCount:
			return model.Extend(sources...)
		}
	}
}

// ListLibraryInputs returns those of the relations that the [Library] declares and model has no clause for.
func ListLibraryInputs(model *solver.Model, relations []string) []string {
	return slices.DeleteFunc(slices.Clone(relations), func(name string) bool {
		return model.Program().Defines(name) || readSource(libraryDirectory+"/"+name).Text == ""
	})
}
