package query

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/term"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/queries/project"
	"github.com/tsad-dl/tsad-dl/solver"
)

// Text stops after maxProofLines. A fact deeper than maxProofDepth gets a tree of its own, so that
// a long chain does not leave the screen.
const (
	maxProofLines = 300
	maxProofDepth = 16
)

// A proofWriter draws proofs as trees, in which each fact is proved once.
type proofWriter struct {
	answer *project.Answer
	proved map[string]bool
	lines  [][]string
	// deferred has the facts that were too deep.
	deferred []project.Premise
}

func (r *Result) writeProofs(ctx context.Context, w io.Writer) error {
	p := proofWriter{answer: r.Answer, proved: map[string]bool{}}
	for row := range r.Rows {
		if p.isFull() {
			break
		}
		var err error
		if p.deferred, err = r.Premises(ctx, row); err != nil {
			return err
		}
		p.lines = append(p.lines, nil)
		for i := 0; i < len(p.deferred); i++ {
			if err := p.drawPremise(ctx, p.deferred[i], 0); err != nil {
				return err
			}
		}
	}
	term.WriteTable(w, "", p.lines)
	if p.isFull() {
		fmt.Fprintln(w, "… cut short: put a row's values into the goal for its proof alone, or use --format json for all")
	}
	return nil
}

func (p *proofWriter) isFull() bool { return len(p.lines) >= maxProofLines }

func (p *proofWriter) drawPremise(ctx context.Context, premise project.Premise, depth int) error {
	if p.isFull() {
		return nil
	}
	text := premise.Text
	add := func(note string) { p.lines = append(p.lines, []string{strings.Repeat("  ", depth) + text, note}) }
	if !premise.IsFact {
		add("")
		return nil
	}
	clause, premises, err := p.answer.Prove(ctx, premise)
	switch {
	case err != nil:
		return err
	case clause == nil:
		add("fact")
	case p.proved[text]:
		add("see above")
	case depth == maxProofDepth:
		add("see below")
		p.deferred = append(p.deferred, premise)
	default:
		add(formatCitation(clause))
		p.proved[text] = true
		for _, premise := range premises {
			if err := p.drawPremise(ctx, premise, depth+1); err != nil {
				return err
			}
		}
	}
	return nil
}

func listTexts(premises []project.Premise) []string {
	texts := make([]string, len(premises))
	for i, premise := range premises {
		texts[i] = premise.Text
	}
	return texts
}

func formatClausePosition(clause *solver.Clause) string {
	return fmt.Sprintf("%s:%d", clause.Pos.Source, clause.Pos.Line)
}

func formatCitation(clause *solver.Clause) string {
	if clause.Label == "" {
		return formatClausePosition(clause)
	}
	return clause.Label + ", " + formatClausePosition(clause)
}

// encodeProofs writes each row's premises, and then each derived fact's step. The form is flat,
// since proofs share their parts and may be deeper than a JSON parser goes.
func (r *Result) encodeProofs(ctx context.Context, w *js.JSONWriter) error {
	var pending []project.Premise
	w.Key("proofs").Array()
	for row := range r.Rows {
		premises, err := r.Premises(ctx, row)
		if err != nil {
			return err
		}
		w.Strings(listTexts(premises))
		pending = append(pending, premises...)
	}
	w.End().Key("steps").Object()
	for seen := map[string]bool{}; len(pending) > 0; pending = pending[1:] {
		text := pending[0].Text
		if !pending[0].IsFact || seen[text] {
			continue
		}
		seen[text] = true
		clause, premises, err := r.Prove(ctx, pending[0])
		if err != nil {
			return err
		}
		if clause != nil {
			encodeClause(w.Key(text).Object(), clause)
			w.Key("premises").Strings(listTexts(premises)).End()
			pending = append(pending, premises...)
		}
	}
	w.End()
	return nil
}

func encodeClause(w *js.JSONWriter, clause *solver.Clause) {
	if clause.Label != "" {
		w.Key("rule").String(clause.Label)
	}
	w.Key("at").String(formatClausePosition(clause)).Key("clause").String(clause.Text)
}
