// Package differential holds the tests that compare `tsad-dl build` with tsx on Node 24, on
// generated projects. They are skipped unless `node` 24 and `tsx` are on PATH. For a long run:
//
//	go test ./cmd/tsad-dl/internal/differential -timeout 0 -v -args -cases 10000 -seed 1
package differential
