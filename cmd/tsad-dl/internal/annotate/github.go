package annotate

import (
	"fmt"
	"io"
	"strings"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/term"
)

// WriteGitHub writes one workflow command for each annotation. Errors come first, since GitHub shows only
// the first few of a step.
func (r Report) WriteGitHub(w io.Writer) {
	escapeMessage := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	escapeProperty := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	message := func(text string) string { return term.Escape(escapeMessage.Replace(text)) }
	property := func(text string) string { return term.Escape(escapeProperty.Replace(text)) }

	for _, a := range sortBySeverity(r.Annotations) {
		fmt.Fprintf(w, "::%s file=%s", FormatLevel(a.Severity, "notice"), property(a.At.File))
		if a.At.Line > 0 {
			fmt.Fprintf(w, ",line=%d,col=%d", a.At.Line, a.At.Column)
		}
		fmt.Fprintf(w, ",title=%s::", property(a.Rule))
		if a.Subject != "" {
			fmt.Fprint(w, message(a.Subject+": "))
		}
		fmt.Fprint(w, message(a.Message.Text))
		for _, related := range a.Related {
			fmt.Fprint(w, message("\n"+related.At.String()+": "+related.Message.Text))
		}
		fmt.Fprintln(w)
	}
}
