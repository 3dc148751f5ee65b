package solver

import "sort"

// A roundSpan is consecutive rounds of which all but the last added equally many rows, so that a long chain takes one span.
type roundSpan struct{ firstRound, lastRound, firstRow, rowsPerRound int32 }

// startRound records that the numbered round adds the rows from firstRow on.
func (t *table) startRound(roundNumber, firstRow int) {
	round, row := int32(roundNumber), int32(firstRow)
	if len(t.spans) > 0 {
		s := &t.spans[len(t.spans)-1]
		if s.firstRound == s.lastRound {
			s.rowsPerRound = row - s.firstRow
		}
		if round == s.lastRound+1 && row == s.getFirstRow(round) {
			s.lastRound = round
			return
		}
	}
	t.spans = append(t.spans, roundSpan{round, round, row, 1})
}

func (s roundSpan) getFirstRow(round int32) int32 {
	return s.firstRow + s.rowsPerRound*(round-s.firstRound)
}

// getHeight returns the round that derived the row, or 0 if it was supplied.
func (t *table) getHeight(row int) int {
	after := sort.Search(len(t.spans), func(i int) bool { return int(t.spans[i].firstRow) > row })
	if after == 0 {
		return 0
	}
	s := t.spans[after-1]
	return int(min(s.firstRound+(int32(row)-s.firstRow)/s.rowsPerRound, s.lastRound))
}

// countRowsBelow returns how many rows have less than the positive height.
func (t *table) countRowsBelow(height int) int {
	i := sort.Search(len(t.spans), func(i int) bool { return int(t.spans[i].lastRound) >= height })
	if i == len(t.spans) {
		return t.Len()
	}
	return int(t.spans[i].getFirstRow(max(int32(height), t.spans[i].firstRound)))
}
