package extract

import "github.com/tsad-dl/tsad-dl/facts"

// FileFacts returns a function that gives the rows of site or usesName that start with one file,
// in db's values, and nil for any other relation. These two are the largest relations, and an
// explanation reads them for a few files only.
func (p *Project) FileFacts(db *facts.Database) func(relation string, file facts.Value) *facts.Relation {
	w := &factWriter{Project: p, db: db, files: make([]facts.Value, len(p.Files))}
	index := make(map[facts.Value]int, len(p.Files))
	for i, f := range p.Files {
		w.files[i] = db.Symbol(f.Path)
		index[w.files[i]] = i
	}
	return func(relation string, file facts.Value) *facts.Relation {
		write := w.writeSites
		if relation == "usesName" {
			write = w.writeUsedNames
		} else if relation != "site" {
			return nil
		}
		arity, _ := db.Arity(relation)
		rows := facts.NewRelation(relation, arity)
		if i, known := index[file]; known {
			write(rows, file, p.Graph.Modules[i])
		}
		return rows
	}
}
