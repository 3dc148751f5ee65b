//go:build !linux

package facts

func adviseHugePages([]byte) {}
