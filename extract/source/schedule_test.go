package source

import (
	"fmt"
	"slices"
	"testing"
)

func TestOnReadyFollowsImports(t *testing.T) {
	const fileCount = 3 * batchSize
	files := fileTexts{
		"p/cycle1.ts": `import "./cycle2"`, "p/cycle2.ts": `import "./cycle1"`, "p/after-cycle.ts": `import "./cycle1"`,
		"p/package.ts": `import "lodash"`, "p/outside.ts": `import "../shared"`, "shared.ts": "",
		"p/missing.ts": `import "./absent"`, "p/types.ts": `import type { T } from "lodash"`, "p/z.ts": "export const z = 1",
	}
	for i := range fileCount {
		files[fmt.Sprintf("p/f%04d.ts", i)] = fmt.Sprintf(`import { z } from "./z"; import "./f%04d"; export const a = z`, min(i+7, fileCount))
	}
	files[fmt.Sprintf("p/f%04d.ts", fileCount)] = ""
	isReported := map[*Module]bool{}
	g := mustLoad(t, files.fs(), "p", Options{OnReady: func(modules []*Module) []*Module {
		for _, m := range modules {
			if isReported[m] || slices.ContainsFunc(m.Imports, func(imp Import) bool { return imp.Target != nil && (!imp.Edge || !isReported[imp.Target]) }) {
				t.Errorf("%s is reported twice, or before an import", m.Path)
			}
		}
		for _, m := range modules {
			isReported[m] = true
		}
		return modules
	}})
	unreported := slices.DeleteFunc(slices.Clone(g.Modules), func(m *Module) bool { return isReported[m] })
	assertEqual(t, "unreported", joinPaths(unreported), "../shared.ts after-cycle.ts cycle1.ts cycle2.ts outside.ts package.ts")
	assertEqual(t, "an export of a released tree", g.Find("f0000.ts").Exports[0].Node().Source(), "a")
}

func TestTypeImportFindsAFileThatJoinsLater(t *testing.T) {
	files := fileTexts{"p/a.ts": `import type { T } from "../shared"`, "p/b.ts": `import "../shared"`, "shared.ts": ""}
	g := mustLoad(t, files.fs(), "p", Options{})
	assertEqual(t, "the target", g.Find("a.ts").Imports[0].Target, g.Find("../shared.ts"))
}
