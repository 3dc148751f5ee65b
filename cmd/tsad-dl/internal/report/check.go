package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/annotate"
	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/baseline"
	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/term"
	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/queries"
	"github.com/tsad-dl/tsad-dl/queries/project"
)

// Check is the report of what policies have found (F-Rule-Finding).
type Check struct {
	*project.CheckResult
	Snapshot  *project.Snapshot
	Explainer *project.Explainer
	// PolicyPaths gives each policy's name its path from the project.
	PolicyPaths map[string]string

	// Baseline is nil unless the findings were compared with the file at BaselinePath.
	Baseline     *baseline.Comparison
	BaselinePath string

	All bool
}

// WriteJSON writes one line for each finding.
func (c Check) WriteJSON(out io.Writer) error {
	w := js.NewJSONWriter(out, 2).Object().Key("findings").Array()
	for _, f := range c.Findings {
		writeFindingFields(w.Object(), f)
		w.End()
	}
	w.End()
	writeOptionalStrings(w, "refused", c.Refused)
	writeOptionalStrings(w, "unchecked", c.Unchecked)
	WriteOpaqueJSON(w, c.Opaque)
	if len(c.Waived) > 0 {
		w.Key("waived").Array()
		for _, f := range c.Waived {
			writeFindingFields(w.Object(), f)
			w.Key("reason").String(getWaiverReason(f)).End()
		}
		w.End()
	}
	if b := c.Baseline; b != nil {
		w.Key("baseline").Object().Key("updated").Bool(b.Updated).Key("accepted").Int(b.AcceptedCount)
		baseline.WriteFindings(w.Key("noLongerFound"), b.Resolved)
		w.End()
	}
	return w.End().Close()
}

func getWaiverReason(f queries.Finding) string { return f.Related[len(f.Related)-1].Message.Text }

func writeFindingFields(w *js.JSONWriter, f queries.Finding) {
	w.Key("rule").String(f.Rule).Key("severity").String(string(f.Severity))
	w.Key("file").String(f.File).Key("subject").String(f.Subject).Key("message").String(f.Message.Text)
	if f.At.Line > 0 {
		writePosition(w.Key("at"), f.At.Position)
	}
}

// NewOpaqueError returns nil unless the check is incomplete because of an opaque value.
func (c Check) NewOpaqueError() error {
	if len(c.Opaque) == 0 {
		return nil
	}
	return fmt.Errorf("the check is incomplete: %s. Install the host's packages or correct the export, or pass --allow-opaque NAME", DescribeOpaque(c.Opaque))
}

// maxFindings is what is shown of each severity, so that warnings never hide an error.
const maxFindings = 50

// WriteText writes the findings with their source, errors last, and then the counts.
func (c Check) WriteText(w io.Writer) {
	bySeverity := map[diagnostic.Severity][]queries.Finding{}
	for _, f := range c.Findings {
		bySeverity[f.Severity] = append(bySeverity[f.Severity], f)
	}
	for _, severity := range []diagnostic.Severity{diagnostic.Info, diagnostic.Warning, diagnostic.Error} {
		for f := range truncateAndReport(w, "", "of severity "+string(severity), bySeverity[severity], maxFindings, c.All) {
			c.writeFinding(w, f)
		}
	}
	for file := range truncateAndReport(w, "", "refused files", c.Refused, maxCauses, c.All) {
		step, _ := c.Explainer.FirstStep(file)
		writeDiagnostic(w, "", c.Snapshot, step.Diagnostic)
	}
	writeOpaque(w, c.Snapshot, c.Opaque, c.All)
	if len(c.Findings)+len(c.Refused)+len(c.Opaque) > 0 {
		fmt.Fprintln(w)
	}
	c.writeCounts(w)
}

func (c Check) writeFinding(w io.Writer, f queries.Finding) {
	parts := slices.DeleteFunc([]string{cmp.Or(f.At.String(), f.File), string(f.Severity) + " " + f.Rule, f.Subject, f.Message.Text}, func(part string) bool { return part == "" })
	fmt.Fprintln(w, term.Escape(strings.Join(parts, ": ")))
	if file := c.Snapshot.File(f.At.File); file != nil && f.At.Line > 0 {
		term.WriteExcerpt(w, "    ", file.Module.Lines(), f.At.Line, f.At.Column, 1)
	}
	if len(f.Related) > 0 {
		fmt.Fprintf(w, "    The value is exported by %s.\n", term.Escape(f.File))
	}
}

func (c Check) writeCounts(w io.Writer) {
	var counts []string
	for _, severity := range []diagnostic.Severity{diagnostic.Error, diagnostic.Warning, diagnostic.Info} {
		if count, noun := c.Count(severity), annotate.FormatLevel(severity, "note"); count > 0 {
			counts = append(counts, term.FormatCount(count, noun, noun+"s"))
		}
	}
	fmt.Fprintf(w, "%s checked: %s.\n", term.FormatFileCount(c.Snapshot.FileCount-len(c.Refused)-len(c.Unchecked)), cmp.Or(strings.Join(counts, ", "), "no findings"))
	if len(c.Waived) > 0 {
		fmt.Fprintf(w, "%s waived in the source.\n", term.FormatCount(len(c.Waived), "finding is", "findings are"))
	}
	for i := 0; c.All && i < len(c.Waived); i++ {
		f := c.Waived[i]
		fmt.Fprintf(w, "  %s\n", term.Escape(fmt.Sprintf("%s: %s: %s: %s", f.At, f.Rule, f.Subject, getWaiverReason(f))))
	}
	if b := c.Baseline; b != nil {
		fmt.Fprintf(w, "%s accepts %s.\n", term.Escape(c.BaselinePath), term.FormatCount(b.AcceptedCount, "finding", "findings"))
		if len(b.Resolved) > 0 && !b.Updated {
			fmt.Fprintf(w, "It also lists %s no longer found; --update-baseline removes that.\n", term.FormatCount(len(b.Resolved), "that is", "that are"))
		}
	}
	if len(c.Opaque) > 0 {
		fmt.Fprintf(w, "%s opaque, and so not checked.\n", term.FormatCount(len(c.Opaque), "value is", "values are"))
	}
	if len(c.Refused) > 0 {
		fmt.Fprintf(w, "%s, and so not checked.\n", term.FormatCount(len(c.Refused), "file is refused", "files are refused"))
	}
	if len(c.Unchecked) > 0 {
		fmt.Fprintf(w, "%s, and could not be checked:\n", term.FormatCount(len(c.Unchecked), "file does not fold", "files do not fold"))
		for file := range truncateAndReport(w, "  ", "files", c.Unchecked, maxFindings, c.All) {
			fmt.Fprintf(w, "  %s\n", term.Escape(file))
		}
	}
}

// ListAnnotations has paths from the project. A finding that is about no file is located at its rule's clause.
func (c Check) ListAnnotations() annotate.Report {
	var r annotate.Report
	clauses := map[string]diagnostic.Position{}
	for _, rule := range c.Rules {
		r.PolicyRules = append(r.PolicyRules, rule.ID)
		clauses[rule.ID] = diagnostic.Position{File: c.PolicyPaths[rule.At.Source], Line: rule.At.Line, Column: rule.At.Column}
	}
	for _, f := range c.Findings {
		f.At.Position = cmp.Or(f.At.Position, clauses[f.Rule])
		r.Annotations = append(r.Annotations, f)
	}
	for _, o := range c.Opaque {
		r.Annotations = append(r.Annotations, queries.Finding{Diagnostic: o.Diagnostic, Subject: o.Subject})
	}
	for _, file := range slices.Concat(c.Refused, c.Unchecked) {
		r.Annotations = append(r.Annotations, annotateRun(c.Snapshot, c.Explainer, file, diagnostic.Error)...)
	}
	return r
}
