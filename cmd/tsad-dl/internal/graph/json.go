package graph

import (
	"cmp"
	"io"

	"github.com/tsad-dl/tsad-dl/js"
)

// WriteJSON writes one line for each node and each edge.
func (d *Diagram) WriteJSON(out io.Writer) error {
	w := js.NewJSONWriter(out, 2).Object()
	if d.focus >= 0 {
		w.Key("focus").String(d.model.Files[d.focus].Path)
	}
	w.Key("nodes").Array()
	for i, n := range d.nodes {
		w.Object().Key("id").Int(i).Key("kind").String(d.getKind(n).String())
		if len(n.files) == 1 {
			d.writeFile(w, d.model.Files[n.files[0]])
		} else {
			d.writeGroup(w, n)
		}
		w.End()
	}
	w.End().Key("edges").Array()
	for _, a := range d.edges {
		w.Object().Key("from").Int(a.From).Key("to").Int(a.To).Key("kind").String(string(a.Kind))
		w.Key("proof").Bool(a.Proof).Key("count").Int(a.count).End()
	}
	return w.End().Key("hiddenEdges").Int(d.omittedEdgeCount).End().Close()
}

func (d *Diagram) writeFile(w *js.JSONWriter, file File) {
	w.Key("file").String(file.Path).Key("verdict").String(string(file.Verdict))
	if file.Runs() {
		w.Key("root").String(d.model.Explainer.RootCause(file.Path))
	}
	if file.Cause != nil {
		w.Key("frees").Int(file.Cause.Frees).Key("upperBound").Bool(file.Cause.UpperBound)
	}
}

func (d *Diagram) writeGroup(w *js.JSONWriter, n node) {
	if n.scope != middleOfProof {
		w.Key("directory").String(cmp.Or(n.dir, "./"))
	}
	w.Key("files").Array()
	for _, file := range n.files {
		w.String(d.model.Files[file].Path)
	}
	w.End()
}
