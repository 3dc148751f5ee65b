package facts_test

import (
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/tsad-dl/tsad-dl/facts"
)

func Example() {
	db := facts.New()
	imports := db.Relation("imports", 2)
	imports.Add(db.Symbol("app.ts"), db.Symbol("config.ts"))
	imports.Add(db.Symbol("job.ts"), db.Symbol("config.ts"))
	imports.Add(db.Symbol("app.ts"), db.Symbol("config.ts"))

	for _, row := range imports.Select([]int{1}, db.Symbol("config.ts")) {
		fmt.Println(db.Text(row[0]))
	}
	// Output:
	// app.ts
	// job.ts
}

func ExampleDatabase_Read() {
	db := facts.New()
	cost := db.Relation("cost", 2)
	file := strings.NewReader("web\t0.50\ndb\t12\n")
	if err := db.Read(file, cost, []facts.Type{facts.SymbolType, facts.NumberType}); err != nil {
		log.Fatal(err)
	}
	cost.Add(db.Symbol("two\nlines"), db.Int(1))
	if err := db.Write(os.Stdout, cost); err != nil {
		log.Fatal(err)
	}
	// Output:
	// db	12
	// two␊lines	1
	// web	0.5
}
