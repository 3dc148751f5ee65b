package lsp

import (
	"context"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/queries/project"
)

// findValue returns nil if there is no folded value at the position.
func (s *server) findValue(ctx context.Context, params protocol.TextDocumentPositionParams, withSteps bool) (*project.ValueExplanation, *converter, error) {
	d := s.documents[params.TextDocument.URI]
	file := d.findFile()
	if file == nil {
		return nil, nil, nil
	}
	c := s.newConverter(d.project, d.project.snapshot)
	offset, isMapped := c.getFile(file.Path).toAnalyzedOffset(params.Position)
	if !isMapped {
		return nil, nil, nil
	}
	v, err := c.snapshot.WhyValueAt(ctx, file.Path, offset, withSteps)
	if v == nil && err == nil && offset > 0 { // a cursor may be just after a token
		v, err = c.snapshot.WhyValueAt(ctx, file.Path, offset-1, withSteps)
	}
	return v, c, err
}

func (s *server) getHover(ctx context.Context, params *protocol.HoverParams) (any, error) {
	v, c, err := s.findValue(ctx, params.TextDocumentPositionParams, false)
	if v == nil {
		return nil, err
	}
	// Line breaks in keys and strings are escaped, so no line of the value can close the code block.
	var text strings.Builder
	text.WriteString("```typescript\n" + v.Subject + " = ")
	w := truncatingWriter{js.NewJSONWriter(&text, maxHoverDepth), maxHoverSize}
	w.writeValue(v.Value)
	if err := w.Close(); err != nil {
		return nil, err
	}
	location, _ := c.convertLocation(v.At)
	return &protocol.Hover{Range: &location.Range, Contents: &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: text.String() + "```"}}, nil
}

// A hover shows about maxHoverSize bytes of a value, with a line for each member down to maxHoverDepth.
const (
	maxHoverSize  = 4 << 10
	maxHoverDepth = 8
)

// An truncatingWriter writes "…" in place of what exceeds remainingSize.
type truncatingWriter struct {
	*js.JSONWriter
	remainingSize int
}

func (w *truncatingWriter) writeValue(v js.Value) {
	if size := int(js.Summarize(v).Size); size <= w.remainingSize || size < 80 {
		w.remainingSize -= size
		w.Value(v)
		return
	}
	w.remainingSize -= maxHoverDepth
	switch v := v.(type) {
	case *js.Envelope:
		w.writeValue(v.Form())
	case *js.Array:
		w.Array()
		for _, item := range v.Items() {
			if w.remainingSize <= 0 {
				w.Raw("…")
				break
			}
			w.writeValue(item)
		}
		w.End()
	case *js.Object:
		w.Object()
		for _, property := range v.Properties() {
			if w.remainingSize -= len(property.Key); w.remainingSize <= 0 {
				w.Key("…").Raw("…")
				break
			}
			w.Key(property.Key)
			w.writeValue(property.Value)
		}
		w.End()
	case js.String:
		w.String(strings.ToValidUTF8(string(v[:min(max(w.remainingSize, 0), len(v))]), "") + "…")
		w.remainingSize = 0
	}
}

// findOrigins returns the literals that a primitive was computed from, or the expression that
// created an object. For a parameter it returns where that is read.
func (s *server) findOrigins(ctx context.Context, params *protocol.DefinitionParams) (any, error) {
	v, c, err := s.findValue(ctx, params.TextDocumentPositionParams, true)
	if v == nil || err != nil {
		return nil, err
	}
	locations, isListed := []protocol.Location{}, map[diagnostic.Range]bool{}
	for i, step := range v.Steps {
		isFirstLeaf := len(isListed) == 0 && (i+1 == len(v.Steps) || v.Steps[i+1].Parent != i)
		if step.At.File == "" && step.Parent >= 0 {
			step.At = v.Steps[step.Parent].At
		}
		if (step.IsOrigin && !step.IsIncidental || isFirstLeaf) && !isListed[step.At] {
			isListed[step.At] = true
			if location, found := c.convertLocation(step.At); found {
				locations = append(locations, location)
			}
		}
	}
	return locations, nil
}
