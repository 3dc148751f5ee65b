package diagnostic

import (
	"fmt"
	"slices"
	"strings"
)

// A Message is text that records which of its parts come from the user's files, so that a report
// which is meant to be shared can redact them.
type Message struct {
	Text string
	// Quotes are in order, and do not overlap.
	Quotes []Quote
}

// A Quote is the bytes Text[Start:End] of a Message.
type Quote struct {
	Kind       QuoteKind
	Start, End int
}

// A QuoteKind says what a Quote holds.
type QuoteKind uint8

// The kinds of quote.
const (
	SourceQuote QuoteKind = iota // source code, which may have string literals and comments in it
	ValueQuote                   // a computed value or key, or the text of a thrown error
)

// Text returns a message that quotes nothing.
func Text(text string) Message { return Message{Text: text} }

// Source returns a message that is source code.
func Source(code string) Message { return Message{code, []Quote{{SourceQuote, 0, len(code)}}} }

// Value returns a message that is a computed value, or text that may repeat one.
func Value(text string) Message { return Message{text, []Quote{{ValueQuote, 0, len(text)}}} }

// Sprintf is fmt.Sprintf that keeps the quotes of each argument that is a Message, under the verb %s.
func Sprintf(format string, args ...any) Message {
	var nested []Message
	args = slices.Clone(args)
	for i, arg := range args {
		if message, ok := arg.(Message); ok {
			args[i] = placeholder{message, &nested}
		}
	}
	rest := fmt.Sprintf(format, args...)
	var result Message
	for _, message := range nested {
		before, after, _ := strings.Cut(rest, marker)
		result.Text += before
		for _, quote := range message.Quotes {
			result.Quotes = append(result.Quotes, Quote{quote.Kind, len(result.Text) + quote.Start, len(result.Text) + quote.End})
		}
		result.Text, rest = result.Text+message.Text, after
	}
	result.Text += rest
	return result
}

// marker is what fmt prints for a nested Message. It cannot occur in UTF-8 or WTF-8.
const marker = "\xff\xfe\xff"

// A placeholder records the order in which fmt prints the nested messages.
type placeholder struct {
	message   Message
	formatted *[]Message
}

func (p placeholder) String() string {
	*p.formatted = append(*p.formatted, p.message)
	return marker
}

// String returns Text.
func (m Message) String() string { return m.Text }

// Redact returns Text with each quote replaced by what replace returns for it.
func (m Message) Redact(replace func(kind QuoteKind, text string) string) string {
	var text strings.Builder
	end := 0
	for _, quote := range m.Quotes {
		text.WriteString(m.Text[end:quote.Start] + replace(quote.Kind, m.Text[quote.Start:quote.End]))
		end = quote.End
	}
	return text.String() + m.Text[end:]
}
