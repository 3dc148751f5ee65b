package syntax_test

import (
	"fmt"

	"github.com/tsad-dl/tsad-dl/js/syntax"
)

func ExampleParse() {
	tree, err := syntax.Parse(`export const port: number = 8000 + 80;`, syntax.TypeScript)
	if err != nil {
		fmt.Println(err)
		return
	}
	variables := tree.Root().First().First()
	name, value := variables.First().TwoChildren()
	left, right := value.TwoChildren()
	fmt.Println(name.Text(), "is a", value.Kind(), "of", left.Number(), value.Op(), right.Number())
	// Output: port is a Binary of 8000 + 80
}

func ExampleNode_Binding() {
	tree, _ := syntax.Parse(`const zone = "eu"; [zone, process]`, syntax.TypeScript)
	array := tree.Root().First().Next().First()
	for ident := range array.Children() {
		if variable, ok := ident.Binding(); ok {
			fmt.Println(ident.Text(), "comes from", variable.Decl().Source())
		} else {
			fmt.Println(ident.Text(), "is a global")
		}
	}
	// Output:
	// zone comes from zone = "eu"
	// process is a global
}

func ExampleLines() {
	const source = "const a = 1;\nconst b = { a: 1 c: 2 };\n"
	_, err := syntax.Parse(source, syntax.TypeScript)
	lines := syntax.NewLines(source)
	line, column := lines.Position(err.Start)
	fmt.Printf("%d:%d: %v\n%s\n", line, column, err, lines.Line(line))
	// Output:
	// 2:18: expected `,` or `}` but found `c`
	// const b = { a: 1 c: 2 };
}
