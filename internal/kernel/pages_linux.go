package kernel

import (
	"os"
	"syscall"
	"unsafe"
)

// adviseHugePages asks for the values to be kept in pages of 2 MB. Writing to new memory
// then takes a fraction of the time, since each page costs a fault.
func adviseHugePages(values []float64) {
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(&values[0])), 8*len(values))
	toPage := -uintptr(unsafe.Pointer(&bytes[0])) % uintptr(os.Getpagesize())
	_ = syscall.Madvise(bytes[toPage:], syscall.MADV_HUGEPAGE) // A system may decline.
}
