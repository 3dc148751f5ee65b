package facts

import (
	"errors"
	"io"
	"os"
	"strconv"
)

// emptyRow is how Soufflé writes the one row of a relation without columns.
const emptyRow = "()"

// Write writes the relation as a fact file: one row a line, sorted, with tabs
// between the columns. A tab, line feed or carriage return in a symbol is
// written as ␉, ␊ or ␍, which [Database.Read] turns back.
func (db *Database) Write(w io.Writer, r *Relation) error {
	s, isEscaping := db.newSorter(r), db.symbols.anyNeedsEscape()
	partitions := s.partitionRows(nil, r.len, 0)
	type writeJob struct {
		partition
		entries []sortEntry
		lines   []byte
	}
	return runPipeline(func(job *writeJob) bool {
		if len(partitions) == 0 || r.len == 0 {
			return false
		}
		job.partition, partitions = partitions[0], partitions[1:]
		return true
	}, func(job *writeJob) {
		lines := job.lines[:0]
		job.entries = s.sortPartition(job.entries, job.partition)
		for _, e := range job.entries {
			lines = db.appendLine(lines, r.Row(int(e.id)), isEscaping)
		}
		job.lines = lines
	}, func(job *writeJob) error {
		_, err := w.Write(job.lines)
		return err
	})
}

func (db *Database) appendLine(lines []byte, row []Value, isEscaping bool) []byte {
	if len(row) == 0 {
		return append(lines, emptyRow+"\n"...)
	}
	for _, v := range row {
		switch {
		case v >= firstInline:
			lines = strconv.AppendInt(lines, int64(v)-inlineZero, 10)
		case v.IsNumber():
			lines = append(lines, db.Text(v)...)
		case isEscaping && needsEscape(db.symbols.getText(v)):
			lines = append(lines, escaper.Replace(db.symbols.getText(v))...)
		default:
			lines = append(lines, db.symbols.getText(v)...)
		}
		lines = append(lines, '\t')
	}
	lines[len(lines)-1] = '\n'
	return lines
}

// WriteFile is [Database.Write] to the file at path.
func (db *Database) WriteFile(path string, r *Relation) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(db.Write(file, r), file.Close())
}
