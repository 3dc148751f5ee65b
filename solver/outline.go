package solver

import "github.com/tsad-dl/tsad-dl/solver/internal/syntax"

// An Outline is what one source defines. It can be read without the sources that it continues.
type Outline struct {
	Heads      []Head
	Directives []string // such as ".input"
}

// A Head is the head of one clause.
type Head struct {
	Relation string
	At       Location
	Args     []Location
	Symbols  map[int]string // by column, the arguments that are symbol constants
}

// ParseOutline checks only the syntax of source. Its error is an *[Error].
func ParseOutline(source Source) (outline Outline, err error) {
	defer syntax.Catch(&err)
	file := syntax.Parse(source)
	for _, d := range file.Directives {
		outline.Directives = append(outline.Directives, d.Verb)
	}
	for _, clause := range file.Clauses {
		head := Head{Relation: clause.Head.Name, At: clause.Head.At, Symbols: map[int]string{}}
		for column, arg := range clause.Head.Args {
			if head.Args = append(head.Args, arg.At); arg.Kind == syntax.Symbol {
				head.Symbols[column] = arg.Text
			}
		}
		outline.Heads = append(outline.Heads, head)
	}
	return outline, nil
}

// Quote returns text as a symbol is written in a program.
func Quote(text string) string { return syntax.Quote(text) }
