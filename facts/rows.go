package facts

const chunkRows = 1 << 13

// A rowList holds rows in chunks of chunkRows, so that growing copies nothing.
type rowList struct {
	arity  int
	len    int
	chunks [][]Value
}

func (l *rowList) getRow(i int) []Value {
	start := int(uint(i)%chunkRows) * l.arity
	return l.chunks[uint(i)/chunkRows][start : start+l.arity : start+l.arity]
}

func (l *rowList) append(row ...Value) {
	index, start := uint(l.len)/chunkRows, int(uint(l.len)%chunkRows)*l.arity
	if index == uint(len(l.chunks)) { // only the first chunk starts small
		l.chunks = append(l.chunks, make([]Value, min(l.len, chunkRows)*l.arity))
	}
	if start == len(l.chunks[index]) {
		l.chunks[index] = append(l.chunks[index], make([]Value, start+l.arity)...)
	}
	target := l.chunks[index][start:]
	for i := range len(row) { // for a few values, faster than a call to copy
		target[i] = row[i]
	}
	l.len++
}

// getFilledChunks returns the part of each chunk that holds rows.
func (l *rowList) getFilledChunks() (chunks [][]Value) {
	for first := 0; first < l.len; first += chunkRows {
		chunks = append(chunks, l.chunks[first/chunkRows][:min(l.len-first, chunkRows)*l.arity])
	}
	return chunks
}
