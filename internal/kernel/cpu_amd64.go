//go:build !purego

package kernel

var (
	avx2   = &form{name: "avx2", tileRows: 4, tileCols: 12}
	avx512 = &form{name: "avx512", tileRows: 8, tileCols: 24}
)

// The bits that Intel's manual (volume 1, sections 14.3 and 15.2) says to test.
const (
	hasFMA     = 1 << 12 // CPUID leaf 1, ECX
	hasOSXSAVE = 1 << 27
	hasAVX     = 1 << 28
	hasAVX2    = 1 << 5 // CPUID leaf 7, EBX
	hasAVX512F = 1 << 16
	savesYMM   = 0x06 // XCR0: the system saves these registers when it switches threads
	savesZMM   = 0xe0
)

func vectorForms() []*form { return detect(cpuid, xgetbv) }

// detect returns the forms that both the processor and the system support.
func detect(cpuid func(leaf uint32) (eax, ebx, ecx uint32), xgetbv func() uint32) []*form {
	all := func(word, bits uint32) bool { return word&bits == bits }
	if highest, _, _ := cpuid(0); highest < 7 {
		return nil
	}
	if _, _, basic := cpuid(1); !all(basic, hasFMA|hasOSXSAVE|hasAVX) {
		return nil // and XGETBV might fault
	}
	_, extended, _ := cpuid(7)
	switch saved := xgetbv(); {
	case !all(saved, savesYMM) || !all(extended, hasAVX2):
		return nil
	case !all(saved, savesZMM) || !all(extended, hasAVX512F):
		return []*form{avx2}
	}
	return []*form{avx2, avx512}
}

func cpuid(leaf uint32) (eax, ebx, ecx uint32)
func xgetbv() uint32
