package report

import (
	"fmt"
	"io"
	"slices"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/term"
	"github.com/tsad-dl/tsad-dl/extract"
	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/queries/project"
)

// DescribeOpaque counts opaque values, of which there must be one, and names their sources.
func DescribeOpaque(values []extract.Opaque) string {
	var sources []string
	for _, o := range values {
		sources = append(sources, o.Name)
	}
	slices.Sort(sources)
	return fmt.Sprintf("%s opaque (%s), the first at %s", term.FormatCount(len(values), "value is", "values are"), term.FormatList(slices.Compact(sources), 5), values[0].At)
}

// WriteOpaqueJSON writes the key "opaque", unless there are no values.
func WriteOpaqueJSON(w *js.JSONWriter, values []extract.Opaque) {
	if len(values) == 0 {
		return
	}
	w.Key("opaque").Array()
	for _, o := range values {
		w.Object().Key("name").String(o.Name).Key("file").String(o.File).Key("subject").String(o.Subject).Key("message").String(o.Message.Text)
		writePosition(w.Key("at"), o.At.Position)
		w.End()
	}
	w.End()
}

func writeOpaque(w io.Writer, snapshot *project.Snapshot, values []extract.Opaque, all bool) {
	for o := range truncateAndReport(w, "", "opaque values", values, maxCauses, all) {
		o.Message = diagnostic.Sprintf("%s: %s", o.Subject, o.Message)
		writeDiagnostic(w, "", snapshot, o.Diagnostic)
	}
}
