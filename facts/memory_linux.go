package facts

import "syscall"

func adviseHugePages(memory []byte) {
	_ = syscall.Madvise(memory, syscall.MADV_HUGEPAGE) // only a hint, which a kernel may refuse
}
