// Package htmlreport writes a project's verdicts as one HTML page, which needs no network.
//
// The page shows the proofs and fixes of a [graph.Model], and its script derives none. It is meant
// to be shared, and configuration can hold secrets, so it has no folded values, and of the source
// only the code at each step with its strings blanked.
package htmlreport

import (
	"context"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"io"
	"strings"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/graph"
	"github.com/tsad-dl/tsad-dl/queries/project"
)

//go:embed page.html page.css *.js
var assets embed.FS

// A Page is the page of one project.
type Page struct {
	Snapshot *project.Snapshot
	Model    *graph.Model
	// Title names the project. It may be empty.
	Title string
	// Focus is the file that the page opens on. If it is empty, the page opens on the overview.
	Focus string
}

// Write writes the page.
func (p Page) Write(ctx context.Context, w io.Writer) error {
	content, err := p.collectData(ctx)
	if err != nil {
		return err
	}
	// Marshal escapes "<", so no text can end the element that holds the data.
	data, err := json.Marshal(content)
	if err != nil {
		return err
	}
	style, styleHash := readAssets("page.css")
	script, scriptHash := readAssets("parts.js", "overview.js", "file.js", "main.js")
	markup, _ := readAssets("page.html")
	_, err = strings.NewReplacer(
		"{{style}}", style, "{{styleHash}}", styleHash,
		"{{script}}", script, "{{scriptHash}}", scriptHash,
		"{{data}}", string(data),
	).WriteString(w, markup[1:])
	return err
}

// readAssets returns the files, each after a line feed, and the hash by which the page's security policy admits them.
func readAssets(names ...string) (text, hash string) {
	for _, name := range names {
		data, _ := assets.ReadFile(name) // it is embedded
		// A browser undoes a checkout's CRLF before it checks a hash.
		text += "\n" + strings.ReplaceAll(string(data), "\r\n", "\n")
	}
	sum := sha256.Sum256([]byte(text))
	return text, "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}
