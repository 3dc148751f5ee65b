// Package source turns a directory into the module graph of a build: which files belong to it,
// their syntax trees, what each specifier names, and whether the modules link.
//
// [Load] works in four steps. It lists the project's directories; reads and parses the files, in
// parallel; resolves their imports as tsx does, which may bring in more files; and links them, each
// in its module format. No step recurses over the graph, so chains of any length load.
//
// A [Linker] gives the engine the same resolution and the same ResolveExport, for packages too.
//
// The edges are those of F-Succ. Nothing is evaluated here, and no verdict is given.
package source
