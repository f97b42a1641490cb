//go:build !purego

#include "textflag.h"

// NEXT moves index on by four, but no further than last, so that the final block
// overlaps the one before it. It falls through once last is done.
#define NEXT(index, last, label) \
	CMPQ    index, last; \
	JEQ     5(PC); \
	ADDQ    $4, index; \
	CMPQ    index, last; \
	CMOVQGT last, index; \
	JMP     label

// func transposeAVX2(dst []float64, dstStride int, src []float64, srcStride, rows, cols int)
// It works in blocks of 4×4, so rows and cols are at least 4.
TEXT ·transposeAVX2(SB), NOSPLIT, $0-80
	MOVQ dstStride+24(FP), R8
	MOVQ srcStride+56(FP), R10
	MOVQ rows+64(FP), R12
	MOVQ cols+72(FP), R13
	SHLQ $3, R8
	SHLQ $3, R10
	LEAQ (R8)(R8*2), R9
	LEAQ (R10)(R10*2), R11
	SUBQ $4, R12
	SUBQ $4, R13
	XORL BX, BX               // the column of src

columns:
	MOVQ  BX, DX
	IMULQ R8, DX
	ADDQ  dst_base+0(FP), DX
	MOVQ  src_base+32(FP), CX
	LEAQ  (CX)(BX*8), CX
	XORL  AX, AX              // the row of src

block:
	MOVQ        AX, SI
	IMULQ       R10, SI
	ADDQ        CX, SI
	LEAQ        (DX)(AX*8), DI
	VMOVUPD     (SI), X0
	VMOVUPD     (SI)(R10*1), X1
	VMOVUPD     16(SI), X2
	VMOVUPD     16(SI)(R10*1), X3
	VINSERTF128 $1, (SI)(R10*2), Y0, Y0   // left halves of rows 0 and 2
	VINSERTF128 $1, (SI)(R11*1), Y1, Y1   // and of rows 1 and 3
	VINSERTF128 $1, 16(SI)(R10*2), Y2, Y2 // the right halves likewise
	VINSERTF128 $1, 16(SI)(R11*1), Y3, Y3
	VUNPCKLPD   Y1, Y0, Y4
	VUNPCKHPD   Y1, Y0, Y5
	VUNPCKLPD   Y3, Y2, Y6
	VUNPCKHPD   Y3, Y2, Y7
	VMOVUPD     Y4, (DI)
	VMOVUPD     Y5, (DI)(R8*1)
	VMOVUPD     Y6, (DI)(R8*2)
	VMOVUPD     Y7, (DI)(R9*1)
	NEXT(AX, R12, block)
	NEXT(BX, R13, columns)
	VZEROUPPER
	RET
