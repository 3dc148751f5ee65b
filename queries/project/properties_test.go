package project_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/syntax"
	"github.com/tsad-dl/tsad-dl/queries/project"
)

var projectCount = flag.Uint64("projects", 5, "the number of generated projects in each property test")

var twoDigitLiteral = regexp.MustCompile(`\b\d\d\b`)

// changeLiteral returns files with another number in place of one literal, and the position of that.
func changeLiteral(random *rand.Rand, files map[string]string) (map[string]string, diagnostic.Position) {
	at := diagnostic.Position{File: fmt.Sprintf("f%d.ts", random.IntN(4))}
	text, changed := files["src/"+at.File], maps.Clone(files)
	literals := twoDigitLiteral.FindAllStringIndex(text, -1)
	offset := literals[random.IntN(len(literals))][0]
	changed["src/"+at.File] = text[:offset] + []string{"0 ", "99"}[random.IntN(2)] + text[offset+2:]
	at.Line, at.Column = syntax.NewLines(text).Position(offset)
	return changed, at
}

func TestAChangeReachesOnlyValuesWhoseLineageListsIt(t *testing.T) {
	t.Parallel()
	changedCount, unchangedCount, listedCount := 0, 0, 0
	for seed := range *projectCount {
		random, files := rand.New(rand.NewPCG(seed, 1)), generateFiles(seed, false)
		params := listAllBindings()[random.IntN(24)]
		snapshot := openFiles(t, files, params)
		leaves, origins := listLeaves(snapshot), map[string][]string{}
		for leaf := range leaves {
			path, subject, _ := strings.Cut(leaf, ":")
			for _, step := range must(snapshot.WhyValue(t.Context(), path, subject)).Steps {
				if step.IsOrigin {
					origins[leaf] = append(origins[leaf], step.At.String()+step.Name)
				}
			}
		}
		compare := func(origin string, changed *project.Snapshot) {
			changedLeaves := listLeaves(changed)
			for leaf, text := range leaves {
				isListed := slices.Contains(origins[leaf], origin)
				if changedLeaves[leaf] == text {
					if unchangedCount++; isListed {
						listedCount++
					}
				} else if changedCount++; !isListed {
					t.Fatalf("seed %d, %v: %s changes %s from %s to %q, but its origins are %v\n%v", seed, params, origin, leaf, text, changedLeaves[leaf], origins[leaf], files)
				}
			}
		}
		for range 20 {
			changed, at := changeLiteral(random, files)
			compare(at.String(), openFiles(t, changed, params))
		}
		for _, other := range listAllBindings() {
			if names := slices.DeleteFunc(slices.Collect(maps.Keys(other)), func(name string) bool { return other[name] == params[name] }); len(names) == 1 {
				compare(names[0], openFiles(t, files, other))
			}
		}
		for _, row := range must(snapshot.Query(t.Context(), `dependsOnParameter(F, N, Path, P), leaf(F, N, Path, _)`)).Rows {
			leaf := strings.Replace(strings.TrimSuffix(fmt.Sprintf("%s:%s.%s", row[:3]...), "."), ".[", "[", 1)
			if i := slices.Index(origins[leaf], row[3].(string)); i < 0 {
				t.Fatalf("seed %d: dependsOnParameter has %v, and the origins are %v", seed, row, origins[leaf])
			} else {
				origins[leaf] = slices.Delete(origins[leaf], i, i+1)
			}
		}
		for leaf, remaining := range origins {
			if slices.ContainsFunc(remaining, func(origin string) bool { return params[origin] != "" }) {
				t.Fatalf("seed %d: dependsOnParameter lacks %s, with the origins %v", seed, leaf, remaining)
			}
		}
	}
	if changedCount == 0 || listedCount > unchangedCount/5 {
		t.Errorf("%d values changed, and %d of %d that did not list the change", changedCount, listedCount, unchangedCount)
	}
}

// applyChange returns container with value at keys, or without that member if value is nil.
func applyChange(container any, keys []string, value *any) any {
	if len(keys) == 0 {
		return *value
	}
	if items, isArray := container.([]any); isArray {
		index := must(strconv.Atoi(keys[0]))
		if value == nil && len(keys) == 1 {
			return items[:min(index, len(items))]
		} else if index == len(items) {
			items = append(items, nil)
		}
		items[index] = applyChange(items[index], keys[1:], value)
		return items
	}
	object := container.(map[string]any)
	if value == nil && len(keys) == 1 {
		delete(object, keys[0])
	} else {
		object[keys[0]] = applyChange(object[keys[0]], keys[1:], value)
	}
	return object
}

func decodeJSON(text []byte) (decoded any) {
	if err := json.Unmarshal(text, &decoded); err != nil {
		panic(err)
	}
	return decoded
}

func TestApplyingADiffGivesTheNewArtifact(t *testing.T) {
	t.Parallel()
	changeCount := 0
	for seed := range *projectCount * 4 {
		random, files := rand.New(rand.NewPCG(seed, 2)), generateFiles(seed/4, false)
		params, changedParams := listAllBindings()[random.IntN(24)], listAllBindings()[random.IntN(24)]
		if seed%2 == 0 { // without a host, only the affected files are run
			delete(files, "chant.config.ts")
			for name, text := range files {
				files[name] = strings.Replace(text, `import { params } from "@intentius/chant/params"`, `const params = { a: true, tier: "prod" }`, 1)
			}
			files[fmt.Sprintf("src/f%d.ts", random.IntN(4))] += "local.z = 12;\n"
			params, changedParams = nil, nil
		}
		changedFiles, at := changeLiteral(random, files)
		before, after := openFiles(t, files, params), openFiles(t, changedFiles, changedParams)
		diff := must(after.Diff(t.Context(), before, false))
		artifact := decodeJSON(must(before.Build(t.Context(), project.BuildOptions{})))
		for _, change := range diff.Values {
			var value *any
			if change.After != nil {
				value = new(decodeJSON([]byte(js.Inspect(change.After))))
			}
			keys := strings.FieldsFunc(change.Path, func(r rune) bool { return strings.ContainsRune(".[]", r) })
			artifact = applyChange(artifact, append([]string{change.File, change.Export}, keys...), value)
			isExplained := slices.ContainsFunc(change.Causes, func(c project.Cause) bool { return c.Parameter != "" || c.At.File == at.File && c.At.Line == at.Line })
			if changeCount++; !isExplained && !after.File(change.File).Runs() {
				t.Errorf("seed %d: the causes of %+v are neither a parameter nor %s", seed, change, at)
			}
		}
		if expected := decodeJSON(must(after.Build(t.Context(), project.BuildOptions{}))); !reflect.DeepEqual(artifact, expected) {
			t.Fatalf("seed %d: got %v, expected %v", seed, artifact, expected)
		}
	}
	if changeCount == 0 {
		t.Error("no value changed")
	}
}

func TestAllParamsEqualsBruteForce(t *testing.T) {
	t.Parallel()
	dependentCount := 0
	for seed := range *projectCount * 2 {
		files := generateFiles(seed, true)
		verdicts, _, err := openFiles(t, files, nil).SolveAllParams(t.Context(), 1024)
		if err != nil {
			t.Fatal(err)
		}
		var running [][]string
		for _, params := range listAllBindings() {
			running = append(running, openFiles(t, files, params).Running())
		}
		for index := range 4 {
			path, runsWith := fmt.Sprintf("f%d.ts", index), []*js.Object(nil)
			if i := slices.IndexFunc(verdicts, func(v project.ParamVerdict) bool { return v.File == path }); i >= 0 {
				runsWith, dependentCount = verdicts[i].RunsWith, dependentCount+min(len(verdicts[i].Parameters), 1)
			}
			matches := func(binding []js.Property, params map[string]string) bool {
				return !slices.ContainsFunc(binding, func(p js.Property) bool { return fmt.Sprint(p.Value) != params[p.Key] })
			}
			for i, params := range listAllBindings() {
				if slices.ContainsFunc(runsWith, func(b *js.Object) bool { return matches(b.Properties(), params) }) != slices.Contains(running[i], path) {
					t.Fatalf("seed %d: %s runs with %v, but %v run with %v\n%v", seed, path, runsWith, running[i], params, files)
				}
			}
			for _, binding := range runsWith {
				for dropped := range binding.Properties() {
					smaller, isNeeded := slices.Delete(slices.Clone(binding.Properties()), dropped, dropped+1), false
					for i, params := range listAllBindings() {
						isNeeded = isNeeded || matches(smaller, params) && !slices.Contains(running[i], path)
					}
					if !isNeeded {
						t.Fatalf("seed %d: %s runs with %v, which is not minimal", seed, path, binding)
					}
				}
			}
		}
	}
	if dependentCount == 0 {
		t.Error("no verdict depends on a parameter")
	}
}
