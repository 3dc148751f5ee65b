//go:build !unix

package source

// readSmall has nothing faster than package os to offer here.
func readSmall(string) (text string, ok bool) { return "", false }
