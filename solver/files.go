package solver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/tsad-dl/tsad-dl/facts"
	"github.com/tsad-dl/tsad-dl/facts/spelling"
	"github.com/tsad-dl/tsad-dl/solver/internal/syntax"
)

var fileTypes = map[typeFlags]facts.Type{symbolic: facts.SymbolType, numeric: facts.NumberType}

// ReadInputs adds to db the rows of each .input relation, from NAME.facts in dir.
// The columns of an undeclared input take their types from how they are used.
func (p *Program) ReadInputs(ctx context.Context, db *facts.Database, dir string) (err error) {
	defer syntax.Catch(&err)
	inferred := columnTypes{}
	inferred.inferTypes(p, symbolic|numeric, true)
	for _, d := range p.directives {
		r := p.relations[d.Name]
		if d.Verb != ".input" {
			continue
		}
		if r.arity < 0 {
			return d.At.Errorf("%s needs a .decl, since no clause shows its columns%s", d.Name, spelling.FormatHint(d.Name, p.Relations()))
		}
		checkSuppliedArity(db, r.name, r.arity, r.at)
		columns := r.columns
		if r.decl == nil {
			columns = inferred[r.name]
		}
		types := make([]facts.Type, r.arity)
		for i, t := range columns {
			types[i] = fileTypes[t&(symbolic|numeric)]
		}
		file, err := os.Open(getFilePath(d, dir, ".facts"))
		if err != nil {
			located := d.At.Errorf("cannot read the input %s: %v", d.Name, err)
			located.Err = err
			return located
		}
		if err := errors.Join(db.Read(cancellableFile{ctx, file}, db.Relation(r.name, r.arity), types), file.Close()); err != nil {
			return cmp.Or(ctx.Err(), err)
		}
	}
	return nil
}

// WriteOutputs computes each .output relation, and then writes it to NAME.csv
// in dir, which it creates if necessary.
func (m *Model) WriteOutputs(ctx context.Context, dir string) (err error) {
	defer syntax.Catch(&err)
	for _, name := range m.program.Outputs() {
		m.getTable(ctx, name)
	}
	for _, d := range m.program.directives {
		if d.Verb != ".output" {
			continue
		}
		path := getFilePath(d, dir, ".csv")
		if err := cmp.Or(ctx.Err(), os.MkdirAll(filepath.Dir(path), 0o777)); err != nil {
			return err
		}
		if err := m.db.WriteFile(path, m.tables[d.Name].Relation); err != nil {
			return err
		}
	}
	return nil
}

// PrintOutputs computes each .output relation, and writes it to w in the frame
// that Soufflé puts around a relation on its standard output.
func (m *Model) PrintOutputs(ctx context.Context, w io.Writer) (err error) {
	defer syntax.Catch(&err)
	const separator = "===============\n"
	for _, name := range m.program.Outputs() {
		rows, heading, delimiter := m.getTable(ctx, name).Relation, name, "\n"
		for _, column := range m.program.Columns(name) {
			heading, delimiter = heading+delimiter+column.Name, "\t"
		}
		if _, err := fmt.Fprintf(w, "---------------\n%s\n%s", heading, separator); err != nil {
			return err
		}
		if err := m.db.Write(w, rows); err != nil {
			return err
		}
		if _, err := io.WriteString(w, separator); err != nil {
			return err
		}
	}
	return nil
}

func getFilePath(d *syntax.Directive, dir, extension string) string {
	if filepath.IsAbs(d.Filename) {
		return d.Filename
	}
	return filepath.Join(dir, cmp.Or(d.Filename, d.Name+extension))
}

// A cancellableFile fails to read once its context has ended.
type cancellableFile struct {
	ctx context.Context
	*os.File
}

func (c cancellableFile) Read(buffer []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.File.Read(buffer)
}
