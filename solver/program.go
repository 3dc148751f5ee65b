package solver

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tsad-dl/tsad-dl/facts"
	"github.com/tsad-dl/tsad-dl/solver/internal/syntax"
)

type (
	// A Source is Datalog text and the name that errors call it by.
	Source = syntax.Source
	// A Location is an offset in a [Source].
	Location = syntax.Location
	// A Position is the line and column of a [Location].
	Position = syntax.Position
	// An Error is an error at a position in a program or a goal.
	Error = syntax.Error
)

// A Program is a checked set of clauses. It never changes, and any number of
// models may share it.
type Program struct {
	files        []*syntax.File
	types        map[string]*syntax.TypeDecl
	relations    map[string]*relation
	relationList []*relation // in order of first mention
	directives   []*syntax.Directive
	idColumns    columnTypes // see checkIDs
	rules        []*rule
}

// A relation is what a program says about one name.
type relation struct {
	name      string
	index     int             // in Program.relationList
	arity     int             // -1 if only directives mention it
	at        syntax.Location // where arity was first seen, or else the first directive
	decl      *syntax.Decl
	columns   []typeFlags // from decl
	isInput   bool
	isDefined bool
	isUsed    bool // by a rule or a directive
	rules     []*rule
	reads     []*relation
	stratum   *stratum
}

// Parse reads the sources as one program and checks it. Its error is an *[Error].
func Parse(sources ...Source) (*Program, error) { return new(Program).With(sources...) }

// With returns the program extended by the sources.
func (p *Program) With(sources ...Source) (_ *Program, err error) {
	defer syntax.Catch(&err)
	next := &Program{files: slices.Clone(p.files), types: map[string]*syntax.TypeDecl{}, relations: map[string]*relation{}}
	for _, source := range sources {
		next.files = append(next.files, syntax.Parse(source))
	}
	for _, pass := range []func(*syntax.File){next.addTypes, next.addDecls, next.addClauses, next.addDirectives} {
		for _, file := range next.files {
			pass(file)
		}
	}
	next.stratify()
	next.checkIDs()
	return next, nil
}

func (p *Program) addTypes(file *syntax.File) {
	for _, decl := range file.Types {
		if earlier := p.types[decl.Name]; earlier != nil && !slices.Equal(earlier.Bases, decl.Bases) {
			syntax.Fail(decl.At, "type %s is already declared at %s", decl.Name, earlier.At.Position())
		}
		p.types[decl.Name] = decl
	}
}

func (p *Program) addDecls(file *syntax.File) {
	resolved := map[string]typeFlags{}
	for _, decl := range file.Decls {
		columns := make([]typeFlags, len(decl.Attributes))
		for i, column := range decl.Attributes {
			columns[i] = p.resolveType(column.Type, decl.TypesAt[i], resolved)
		}
		// Sources that are also used alone may each declare what they share.
		switch r := p.addRelation(decl.Name, len(columns), decl.At); {
		case r.decl == nil:
			r.decl, r.columns = decl, columns
		case r.at.SameSource(decl.At) || !slices.EqualFunc(r.columns, columns, typeFlags.isCompatible):
			syntax.Fail(decl.At, "%s is already declared at %s", decl.Name, r.at.Position())
		}
	}
}

func (p *Program) addClauses(file *syntax.File) {
	for _, clause := range file.Clauses {
		atoms, _ := syntax.Collect(syntax.Variable, true, append([]*syntax.Literal{clause.Head}, clause.Body...)...)
		for _, atom := range atoms {
			p.addRelation(atom.Name, len(atom.Args), atom.At).checkArity(atom)
		}
		head, rules := p.relations[clause.Head.Name], lowerClause(clause)
		head.isDefined, head.rules, p.rules = true, append(head.rules, rules...), append(p.rules, rules...)
		for _, r := range rules {
			p.checkTypes(r)
			for _, l := range listAtoms(r.body) {
				head.reads, p.relations[l.name].isUsed = append(head.reads, p.relations[l.name]), true
			}
		}
	}
}

func (p *Program) addDirectives(file *syntax.File) {
	for _, d := range file.Directives {
		r := p.addRelation(d.Name, -1, d.At)
		r.isInput, r.isUsed = r.isInput || d.Verb == ".input", true
	}
	p.directives = append(p.directives, file.Directives...)
}

func (p *Program) addRelation(name string, arity int, at syntax.Location) *relation {
	r := p.relations[name]
	if r == nil {
		r = &relation{name: name, index: len(p.relationList), arity: arity, at: at}
		p.relations[name], p.relationList = r, append(p.relationList, r)
	}
	return r
}

func (r *relation) checkArity(atom *syntax.Literal) {
	switch {
	case r == nil || r.arity < 0 || len(atom.Args) == r.arity:
	case r.decl != nil:
		syntax.Fail(atom.At, "%s has %s, not %d", r.decl, formatCount(r.arity, "column"), len(atom.Args))
	default:
		syntax.Fail(atom.At, "%s has %s at %s, but %d here", r.name, formatCount(r.arity, "column"), r.at.Position(), len(atom.Args))
	}
}

func formatCount(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// Relations returns every relation that the program mentions, sorted.
func (p *Program) Relations() []string { return slices.Sorted(maps.Keys(p.relations)) }

// Dependencies returns the named relations and all that they are derived from,
// directly or not, sorted.
func (p *Program) Dependencies(names ...string) []string {
	seen := map[string]bool{}
	for pending := slices.Clone(names); len(pending) > 0; {
		name := pending[0]
		pending = pending[1:]
		if r := p.relations[name]; r != nil && !seen[name] {
			for _, read := range r.reads {
				pending = append(pending, read.name)
			}
		}
		seen[name] = true
	}
	return slices.Sorted(maps.Keys(seen))
}

// Outputs returns the relations that .output names, in the order written.
func (p *Program) Outputs() []string { return p.getDirectiveNames(".output") }

// PrintSizes returns the relations that .printsize names, in the order written.
func (p *Program) PrintSizes() []string { return p.getDirectiveNames(".printsize") }

func (p *Program) getDirectiveNames(verb string) (names []string) {
	seen := map[string]bool{}
	for _, d := range p.directives {
		if d.Verb == verb && !seen[d.Name] {
			names, seen[d.Name] = append(names, d.Name), true
		}
	}
	return names
}

// Warnings returns a message for each relation that is declared and used, but
// has neither a clause nor an .input, and so is empty unless a database has it.
func (p *Program) Warnings() (warnings []*Error) {
	for _, r := range p.relationList {
		if r.decl != nil && r.isUsed && !r.isDefined && !r.isInput {
			warnings = append(warnings, r.at.Errorf("%s is empty: it has no clause and no .input", r.name))
		}
	}
	return warnings
}

// Defines reports whether the program has a clause for the relation.
func (p *Program) Defines(name string) bool {
	r := p.relations[name]
	return r != nil && r.isDefined
}

// Columns returns the columns of a declared relation, or nil.
func (p *Program) Columns(name string) []facts.Attribute {
	if r := p.relations[name]; r != nil && r.decl != nil {
		return r.decl.Attributes
	}
	return nil
}
