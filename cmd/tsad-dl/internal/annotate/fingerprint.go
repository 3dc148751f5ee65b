package annotate

import (
	"fmt"
	"strings"
	"unicode/utf16"
)

// A fingerprint is a hash, and its number among the lines of a file that have it.
type fingerprint struct {
	hash       uint64
	occurrence int
}

func (f fingerprint) String() string { return fmt.Sprintf("%x:%d", f.hash, f.occurrence) }

// computeLineFingerprints returns the primaryLocationLineHash of each line of text, as GitHub's
// upload-sarif action defines it: a polynomial hash of the next 100 UTF-16 units other than spaces
// and tabs, and the number of lines so far with that hash. The action warns of any other value.
func computeLineFingerprints(text string) (fingerprints []fingerprint) {
	const windowSize, multiplier, endOfFile = 100, 37, 0xFFFF
	units := make([]uint16, 0, len(text)+1+windowSize)
	for _, r := range strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n") {
		if r != ' ' && r != '\t' {
			units = utf16.AppendRune(units, r)
		}
	}
	units = append(units, endOfFile)
	unitCount := len(units)
	units = units[:unitCount+windowSize]
	var hash, droppedFactor uint64 = 0, 1
	for _, unit := range units[:windowSize] {
		hash, droppedFactor = hash*multiplier+uint64(unit), droppedFactor*multiplier
	}
	occurrences := map[uint64]int{}
	for start := range unitCount {
		if start == 0 || units[start-1] == '\n' {
			occurrences[hash]++
			fingerprints = append(fingerprints, fingerprint{hash, occurrences[hash]})
		}
		hash = hash*multiplier + uint64(units[start+windowSize]) - droppedFactor*uint64(units[start])
	}
	return fingerprints
}
