package generate

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/tsad-dl/tsad-dl/js"
)

// A Document is a parsed JSON or YAML file: its value, and the comments and anchors to carry over.
type Document struct {
	// Value is an array of the documents if the file is a YAML stream with more than one.
	Value js.Value

	root     *annotation
	isStream bool
}

// ListValues returns the value of each document in the file.
func (d *Document) ListValues() []js.Value {
	if d.isStream {
		return d.Value.(*js.Array).Items()
	}
	return []js.Value{d.Value}
}

// Module returns the source of a module with one export for each key of the document, or with the
// whole document as options.Export. Only the first call writes comments.
func (d *Document) Module(options Options) (*Source, error) {
	exports, isObject := d.Value.(*js.Object)
	root := d.root
	switch {
	case options.Export != "":
		exports = js.NewObject([]js.Property{{Key: options.Export, Value: d.Value}})
		root = (*annotation)(nil).withChild(options.Export, root)
	case d.isStream:
		return nil, fmt.Errorf("a stream of %d documents %w", len(d.Value.(*js.Array).Items()), ErrNeedsExportName)
	case !isObject:
		return nil, fmt.Errorf("a document that is not an object %w", ErrNeedsExportName)
	}
	if !options.Plain {
		var err error
		if exports, err = decodeExports(exports); err != nil {
			return nil, err
		}
	}
	return generateModule(exports, root, options)
}

// ErrNeedsExportName is the cause of the error for a document that has no keys to export.
var ErrNeedsExportName = errors.New("can only be exported whole")

// parseNumber converts a number literal of JSON or YAML. It refuses an integer that an artifact
// would show with other digits, since such a number is usually an identifier.
func parseNumber(literal string) (js.Value, error) {
	number := js.ParseNumber(literal)
	magnitude, digits := math.Abs(float64(number)), strings.TrimLeft(literal, "+-")
	if math.IsInf(magnitude, 0) {
		return nil, fmt.Errorf("the number %.40s is too large for a JavaScript number; quote it to keep it as a string", literal)
	}
	if magnitude < 1<<53 {
		return number, nil
	}
	if integer, isInteger := new(big.Int).SetString(digits, 0); isInteger && integer.String() != strconv.FormatFloat(magnitude, 'f', -1, 64) {
		return nil, fmt.Errorf("the integer %s would become %s as a JavaScript number; quote it to keep it as a string", literal, number)
	}
	return number, nil
}
