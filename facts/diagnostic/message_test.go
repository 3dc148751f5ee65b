package diagnostic

import "testing"

func TestSprintfKeepsNestedQuotes(t *testing.T) {
	inner := Sprintf("%s throws: %s", Source("`f(\"a\")`"), Value("bad 100%"))
	outer := Sprintf("%[2]s at line %[1]d, and again %[2]s", 3, inner)
	if expected := "`f(\"a\")` throws: bad 100% at line 3, and again `f(\"a\")` throws: bad 100%"; outer.Text != expected {
		t.Errorf("Text = %q, expected %q", outer.Text, expected)
	}
	redacted := outer.Redact(func(kind QuoteKind, _ string) string { return [...]string{"S", "V"}[kind] })
	if expected := "S throws: V at line 3, and again S throws: V"; redacted != expected {
		t.Errorf("Redact = %q, expected %q", redacted, expected)
	}
}
