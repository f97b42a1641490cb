//go:build !purego

#include "textflag.h"

// In each of these the length of x is a positive multiple of four.

#define ZERO(v) VEOR v.B16, v.B16, v.B16

// func dotNEON(x, y []float64) float64
TEXT ·dotNEON(SB), NOSPLIT, $0-56
	MOVD x_base+0(FP), R0
	MOVD x_len+8(FP), R2
	MOVD y_base+24(FP), R1
	ZERO(V0)
	ZERO(V1)

four:
	VLD1.P 32(R0), [V2.D2, V3.D2]
	VLD1.P 32(R1), [V4.D2, V5.D2]
	VFMLA  V2.D2, V4.D2, V0.D2
	VFMLA  V3.D2, V5.D2, V1.D2
	SUBS   $4, R2
	BNE    four

	VDUP  V0.D[1], V2.D2
	VDUP  V1.D[1], V3.D2
	FADDD F2, F0
	FADDD F3, F1
	FADDD F1, F0
	FMOVD F0, ret+48(FP)
	RET

// func axpyNEON(alpha float64, x, y []float64)
TEXT ·axpyNEON(SB), NOSPLIT, $0-56
	FMOVD alpha+0(FP), F0
	MOVD  x_base+8(FP), R0
	MOVD  x_len+16(FP), R2
	MOVD  y_base+32(FP), R1
	VDUP  V0.D[0], V0.D2

four:
	VLD1.P 32(R0), [V2.D2, V3.D2]
	VLD1   (R1), [V4.D2, V5.D2]
	VFMLA  V0.D2, V2.D2, V4.D2
	VFMLA  V0.D2, V3.D2, V5.D2
	VST1.P [V4.D2, V5.D2], 32(R1)
	SUBS   $4, R2
	BNE    four
	RET

// ROTATE sets newX, newY = c·x − s·y, s·x + c·y, with c in V0 and s in V1.
#define ROTATE(x, y, newX, newY) \
	ZERO(newX); \
	ZERO(newY); \
	VFMLS V1.D2, y.D2, newX.D2; \
	VFMLA V1.D2, x.D2, newY.D2; \
	VFMLA V0.D2, x.D2, newX.D2; \
	VFMLA V0.D2, y.D2, newY.D2

// func rotateNEON(x, y []float64, c, s float64)
TEXT ·rotateNEON(SB), NOSPLIT, $0-64
	MOVD  x_base+0(FP), R0
	MOVD  x_len+8(FP), R2
	MOVD  y_base+24(FP), R1
	FMOVD c+48(FP), F0
	FMOVD s+56(FP), F1
	VDUP  V0.D[0], V0.D2
	VDUP  V1.D[0], V1.D2

four:
	VLD1   (R0), [V2.D2, V3.D2]
	VLD1   (R1), [V4.D2, V5.D2]
	ROTATE(V2, V4, V6, V16)
	ROTATE(V3, V5, V7, V17)
	VST1.P [V6.D2, V7.D2], 32(R0)
	VST1.P [V16.D2, V17.D2], 32(R1)
	SUBS   $4, R2
	BNE    four
	RET
