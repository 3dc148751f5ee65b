package htmlreport

import (
	"strings"

	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
)

// redactMessage returns a message without what could be a secret: its computed values, and its quoted
// source from the first string, comment, regular expression or template on.
func redactMessage(message diagnostic.Message) string {
	return message.Redact(func(kind diagnostic.QuoteKind, text string) string {
		opening, code, closing := "", text, ""
		if len(text) >= 2 && text[0] == '`' && text[len(text)-1] == '`' {
			opening, code, closing = "`", text[1:len(text)-1], "`"
		}
		end := strings.IndexAny(code, "\"'/`")
		if kind == diagnostic.ValueQuote {
			end = 0
		} else if opening == "" && strings.Count(code, "`") == 2 { // a sentence that quotes code once, so there is no template
			end = strings.IndexAny(code, `"'/`)
		}
		if end < 0 {
			return text
		}
		return opening + code[:end] + "…" + closing
	})
}
