package facts_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/tsad-dl/tsad-dl/facts"
)

func TestEqualNumbersAreEqualValues(t *testing.T) {
	db := facts.New()
	previous := facts.Value(0)
	for i, spellings := range [][]string{ // ascending; the first of each is canonical
		{"-9223372036854775809"},
		{"-9223372036854775808", "-9223372036854775808.0"},
		{"-1073741825"},
		{"-1073741824"},
		{"-0.5", "-.5", "-5e-1"},
		{"0", "-0", "0.000", "-0.0", "0e99"},
		{"7", "007", "+7", "7.0", "0.7e1"},
		{"2147483647"},
		{"2147483648", "2147483648.00"},
		{"1000000000000000000000", "1e21", "1E+21"},
	} {
		expected, _ := db.Number(spellings[0])
		for _, text := range spellings {
			if v, err := db.Number(text); err != nil || v != expected || db.Text(v) != spellings[0] || !v.IsNumber() {
				t.Errorf("%s is %s, %v; expected %s", text, db.Text(v), err, spellings[0])
			}
		}
		if i > 0 && db.Compare(previous, expected) >= 0 || db.Compare(expected, db.Symbol(spellings[0])) >= 0 {
			t.Errorf("%s is out of order", spellings[0])
		}
		previous = expected
	}
	for _, text := range []string{"", "-", ".", "e5", "1,5", "NaN", "Infinity", "0x10", "1.-5", "1_000", "1e1001", "1e-1001", "1e99999999999"} {
		if v, err := db.Number(text); err == nil {
			t.Errorf("%q is read as %s", text, db.Text(v))
		}
	}
}

func TestSymbols(t *testing.T) {
	db := facts.New()
	first := db.Text(db.Symbol("first"))
	for i := range 5000 {
		text := strconv.Itoa(i)
		if _, found := db.FindSymbol(text); found {
			t.Fatalf("%s is found before it is interned", text)
		}
		v := db.Symbol(text)
		if again, _ := db.FindSymbol(text); again != v || db.Text(v) != text || v.IsNumber() {
			t.Fatalf("%s comes back as %s", text, db.Text(again))
		}
	}
	if first != "first" || db.Symbol("") != 0 {
		t.Errorf("growth changed a text to %q, or the empty symbol", first)
	}
}

// The keys drift from dense to sparse and back, so that an index changes its layout.
func TestRelationAgreesWithMaps(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	db := facts.New()
	r := db.Relation("r", 3)
	rows, byKey := map[[3]facts.Value]int{}, map[[3]facts.Value][][]facts.Value{}
	for _, spread := range []int{1, 5, 50, 3000, 200, 100_000, 10, 100_000, 100_000, 1 << 30} {
		var batch []facts.Value
		for range min(spread, 8000) {
			row := [3]facts.Value{db.Int(random.IntN(spread) - spread/2), db.Int(random.IntN(4)), db.Int(random.IntN(4))}
			if _, seen := rows[row]; !seen {
				rows[row] = len(rows)
				for _, key := range [][3]facts.Value{{row[0]}, {row[0], row[1]}} {
					byKey[key] = append(byKey[key], row[:])
				}
			}
			batch = append(batch, row[:]...)
		}
		r.AddAll(len(batch)/3, batch)
		if kept := r.RemoveKnown(append(batch, 0, 0, 0)); len(kept) > 3+len(batch)/100 || !slices.Equal(kept[len(kept)-3:], []facts.Value{0, 0, 0}) {
			t.Fatalf("RemoveKnown keeps %v, expected the new row and few others", kept)
		}
		r.ReleaseIndexes()
		for row, i := range rows {
			if r.Find(row[:]...) != i || r.Add(row[:]...) || r.Has(row[0], row[1], 0) {
				t.Fatalf("row %d is lost or doubled", i)
			}
			for _, columns := range [][]int{{0}, {0, 1}} {
				var key [3]facts.Value
				copy(key[:], row[:len(columns)])
				if got := r.Select(columns, row[:len(columns)]...); !slices.EqualFunc(got, byKey[key], slices.Equal) {
					t.Fatalf("key %v selects %v, expected %v", key, got, byKey[key])
				}
			}
		}
		if got := r.Select([]int{0}, db.Symbol("absent")); got != nil {
			t.Fatalf("an absent key selects %v", got)
		}
	}
	clone := r.Clone()
	if r.Clear(); r.Len() != 0 || r.Has(clone.Row(0)...) || clone.Len() != len(rows) {
		t.Errorf("after Clear there are %d rows, and %d in the clone", r.Len(), clone.Len())
	}
}

func generateSymbol(random *rand.Rand) string {
	partitions := []string{"a", "b", "src/long/path/", "\t", "\n", "\r", "\\", "\\t", "␉", "␊", "␍", "␛", "\uFEFF", "\x00", "\xff", "\xfe", "\xe2\x90", " ", `"`, "1"}
	var text strings.Builder
	for range random.IntN(5) {
		text.WriteString(partitions[random.IntN(len(partitions))])
	}
	return text.String()
}

func TestSortedAndWrittenRowsComeBack(t *testing.T) {
	for seed := range uint64(300) {
		random, db := rand.New(rand.NewPCG(seed, 1)), facts.New()
		types := make([]facts.Type, random.IntN(4))
		for i := range types {
			types[i] = []facts.Type{facts.SymbolType, facts.NumberType}[random.IntN(2)]
		}
		r, row := db.Relation("r", len(types)), make([]facts.Value, len(types))
		for range []int{1, 5, 700}[seed%3] {
			for i, typ := range types {
				if row[i] = db.Symbol(generateSymbol(random)); typ == facts.NumberType {
					row[i], _ = db.Number(fmt.Sprint(random.IntN(600)-300, []string{"", "000", ".5", "e12"}[random.IntN(1+int(seed%4))]))
				}
			}
			r.Add(row...)
		}
		expected := slices.SortedFunc(r.Rows(), func(a, b []facts.Value) int { return slices.CompareFunc(a, b, db.Compare) })
		if !slices.EqualFunc(db.Sorted(r), expected, slices.Equal) {
			t.Fatalf("seed %d: the rows are out of order", seed)
		}
		var file bytes.Buffer
		back := db.Relation("back", len(types))
		if err := errors.Join(db.Write(&file, r), db.Read(&file, back, types)); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		if !slices.EqualFunc(slices.Collect(back.Rows()), expected, slices.Equal) {
			t.Fatalf("seed %d: the rows do not come back", seed)
		}
	}
}

// The rows span many chunks and partitions. Their columns are constant but for outliers, skewed, or uniform.
func TestLargeFileIsDeduplicatedInOrderAndSorted(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	generators := []func() int{
		func() int { return 7 + random.IntN(20_000)/19_999*(random.IntN(3)-1) },
		func() int { return random.IntN(1<<random.IntN(40)>>12 | 1) },
		func() int { return random.IntN(300) },
	}
	for first := range generators {
		db := facts.New()
		var file bytes.Buffer
		expected, got := db.Relation("expected", 3), db.Relation("got", 3)
		for range 60_000 {
			a, b, c := generators[first](), generators[(first+1)%3](), fmt.Sprint("s", generators[(first+2)%3]())
			fmt.Fprintf(&file, "%d\t%d\t%s\n", a, b, c)
			expected.Add(db.Int(a), db.Int(b), db.Symbol(c))
		}
		err := db.Read(&file, got, []facts.Type{facts.NumberType, facts.AnyType, facts.SymbolType})
		if err != nil || !slices.EqualFunc(slices.Collect(got.Rows()), slices.Collect(expected.Rows()), slices.Equal) {
			t.Fatalf("read %d rows with error %v, expected %d", got.Len(), err, expected.Len())
		}
		sorted := slices.SortedFunc(got.Rows(), func(a, b []facts.Value) int { return slices.CompareFunc(a, b, db.Compare) })
		if !slices.EqualFunc(db.Sorted(got), sorted, slices.Equal) {
			t.Errorf("generator %d: the rows are out of order", first)
		}
	}
}

func TestIntersectorAgreesWithLoops(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	lists := make([][]facts.Value, 12)
	for i := range lists {
		for range 1 << i >> 1 {
			lists[i] = append(lists[i], facts.Value(random.IntN(2000)*(1+i%2*4096)))
		}
		slices.Sort(lists[i])
		lists[i] = slices.Compact(lists[i])
	}
	first, second := facts.NewIntersector(false), facts.NewIntersector(true)
	var a, b, c []facts.Value
	for range 3000 {
		*[]*[]facts.Value{&a, &b, &c}[random.IntN(3)] = lists[random.IntN(len(lists))]
		expected := slices.DeleteFunc(slices.Clone(a), func(v facts.Value) bool { return !slices.Contains(b, v) || !slices.Contains(c, v) })
		if got := second(first(a, b), c); !slices.Equal(got, expected) {
			t.Fatalf("got %v, expected %v", got, expected)
		}
	}
}

func TestRead(t *testing.T) {
	const s, n, a = facts.SymbolType, facts.NumberType, facts.AnyType
	for _, test := range []struct {
		name, file string
		types      []facts.Type
		expected   string
	}{
		{"plain", "a\t1\nb\t2\na\t1\n", []facts.Type{s, n}, `"a" 1; "b" 2; `},
		{"BOM, CRLF and no final newline", "\uFEFFa\t1\r\nb\t2", []facts.Type{s, n}, `"a" 1; "b" 2; `},
		{"UTF-16", "\xff\xfea\x00\t\x001\x00\r\x00\n\x00", []facts.Type{s, n}, `"a" 1; `},
		{"backslashes, quotes and spaces are text", `C:\temp\new\\` + "\t\"x\" \n", []facts.Type{s, s}, `"C:\\temp\\new\\\\" "\"x\" "; `},
		{"blank lines and trailing tabs", "\na\t 1 \t\n  \n", []facts.Type{s, n}, `"a" 1; `},
		{"a blank line is the empty symbol", "a\n\n", []facts.Type{s}, `"a"; ""; `},
		{"no columns", "()\n", nil, `; `},
		{"guessed types lose nothing", "7\n007\n-0.5\n1.10\n1.2.3\n", []facts.Type{a}, `7; "007"; -0.5; "1.10"; "1.2.3"; `},
		{"a long line", strings.Repeat("x", 200_000) + "\n", []facts.Type{s}, `"` + strings.Repeat("x", 200_000) + `"; `},
		{"too few columns", "a\tb\na,b\n", []facts.Type{s, s}, "line 2: r has 2 tab-separated columns, but this line has 1"},
		{"an error in a later chunk", strings.Repeat("a\tb\n", 50_000) + "a\n", []facts.Type{s, s}, "line 50001: r has 2 tab-separated columns, but this line has 1"},
		{"too many columns", "a\tb\n", []facts.Type{s}, "line 1: r has 1 tab-separated column, but this line has 2"},
		{"not a number", "a\tcost\n", []facts.Type{s, n}, `line 1: column 2: "cost" is not a number`},
		{"lone CR", "a\rb\r", []facts.Type{s}, "line 1: the line contains a carriage return: end lines with LF or CRLF"},
	} {
		db := facts.New()
		r := db.Relation("r", len(test.types))
		got := ""
		if err := db.Read(iotest.OneByteReader(strings.NewReader(test.file)), r, test.types); err != nil {
			got = err.Error()
		}
		for row := range r.Rows() {
			texts := make([]string, len(row))
			for i, v := range row {
				if texts[i] = db.Text(v); !v.IsNumber() {
					texts[i] = strconv.Quote(texts[i])
				}
			}
			got += strings.Join(texts, " ") + "; "
		}
		if got != test.expected {
			t.Errorf("%s: got %.200s, expected %.200s", test.name, got, test.expected)
		}
	}
}
