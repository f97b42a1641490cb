//go:build !purego

package kernel

import "testing"

func TestDetect(t *testing.T) {
	const basic, extended = 1<<12 | 1<<27 | 1<<28, 1<<5 | 1<<16
	for name, c := range map[string]struct {
		highest, basic, extended, saved uint32
		forms                           int
	}{
		"everything":           {7, basic, extended, 0xe7, 2},
		"no AVX-512":           {7, basic, 1 << 5, 0xe7, 1},
		"ZMM not saved":        {7, basic, extended, 0x07, 1},
		"mask state not saved": {7, basic, extended, 0xc7, 1},
		"YMM not saved":        {7, basic, extended, 0xe3, 0},
		"no AVX2":              {7, basic, 1 << 16, 0xe7, 0},
		"no FMA":               {7, basic &^ (1 << 12), extended, 0xe7, 0},
		"no XGETBV":            {7, basic &^ (1 << 27), extended, 0xe7, 0},
		"no AVX":               {7, basic &^ (1 << 28), extended, 0xe7, 0},
		"no leaf 7":            {6, basic, extended, 0xe7, 0},
	} {
		got := detect(func(leaf uint32) (eax, ebx, ecx uint32) {
			return map[uint32]uint32{0: c.highest}[leaf], map[uint32]uint32{7: c.extended}[leaf], map[uint32]uint32{1: c.basic}[leaf]
		}, func() uint32 {
			if c.basic&(1<<27) == 0 {
				t.Errorf("%s: XGETBV would fault", name)
			}
			return c.saved
		})
		if len(got) != c.forms {
			t.Errorf("%s: %d vector forms, want %d", name, len(got), c.forms)
		}
	}
}
