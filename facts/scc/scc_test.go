package scc_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/tsad-dl/tsad-dl/facts/scc"
)

func ExampleFind() {
	edges := [][]int{{1}, {2, 0}, {}, {0}}
	fmt.Println(scc.Find(len(edges), func(node int) []int { return edges[node] }))
	// Output: [[2] [0 1] [3]] [2 1 0 3]
}

func TestComponentsAgreeWithTransitiveClosure(t *testing.T) {
	const nodeCount = 9
	random := rand.New(rand.NewPCG(1, 1))
	for range 500 {
		var edges [nodeCount][]int
		var reaches [nodeCount][nodeCount]bool
		for range random.IntN(20) {
			from, to := random.IntN(nodeCount), random.IntN(nodeCount)
			edges[from], reaches[from][to] = append(edges[from], to), true
		}
		for via := range nodeCount {
			reaches[via][via] = true
			for pair := range nodeCount * nodeCount {
				from, to := pair/nodeCount, pair%nodeCount
				reaches[from][to] = reaches[from][to] || reaches[from][via] && reaches[via][to]
			}
		}
		components, _ := scc.Find(nodeCount, func(node int) []int { return edges[node] }, random.IntN(nodeCount))
		var indexes [nodeCount]int
		for i, component := range components {
			for _, node := range component {
				indexes[node] = i
			}
		}
		for pair := range nodeCount * nodeCount {
			a, b := pair/nodeCount, pair%nodeCount
			if (indexes[a] == indexes[b]) != (reaches[a][b] && reaches[b][a]) || reaches[a][b] && indexes[a] < indexes[b] {
				t.Fatalf("%v has the components %v, which are wrong for %d and %d", edges, components, a, b)
			}
		}
	}
}
