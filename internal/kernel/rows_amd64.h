// R10 and R11 point to the shift and the scale, or are nil.
#define STANDARDIZE(load, store, keep) \
	PREFETCHT0 (BX)(AX*1); \
	load((SI)(AX*1), V0); \
	TESTQ      R10, R10; \
	JZ         3(PC); \
	load((R10)(AX*1), V1); \
	VSUBPD     V1, V0, V0; \
	TESTQ      R11, R11; \
	JZ         3(PC); \
	load((R11)(AX*1), V1); \
	VMULPD     V1, V0, V0; \
	store(V0, (DI)(AX*1))

// func standardizeAVX2(job *Gather, first, end, ahead int)
TEXT ·standardizeAVX2(SB), NOSPLIT, $0-32
	MOVQ  job+0(FP), DX
	MOVQ  first+8(FP), R8
	MOVQ  Gather_Index(DX), R9
	MOVQ  Gather_Shift(DX), R10
	MOVQ  Gather_Scale(DX), R11
	MOVQ  ROWSTEP_OF(Gather_Src, DX), R12
	MOVQ  ROWSTEP_OF(Gather_Dst, DX), R13
	SHLQ  $3, R12
	SHLQ  $3, R13
	MOVQ  R8, DI
	IMULQ R13, DI
	ADDQ  DATA_OF(Gather_Dst, DX), DI

row: // SI is the source of row R8, and BX that of a later row
	MOVQ    R8, SI
	MOVQ    R8, BX
	ADDQ    ahead+24(FP), BX
	TESTQ   R9, R9
	JZ      locate
	CMPQ    BX, Gather_Rows(DX)
	CMOVQGE R8, BX
	MOVL    (R9)(SI*4), SI
	MOVL    (R9)(BX*4), BX

locate:
	IMULQ      R12, SI
	IMULQ      R12, BX
	ADDQ       DATA_OF(Gather_Src, DX), SI
	ADDQ       DATA_OF(Gather_Src, DX), BX
	MOVQ       Gather_Cols(DX), CX
	PREFETCHT0 -8(BX)(CX*8)
	XORL       AX, AX
	EACH(STANDARDIZE)
	ADDQ       R13, DI
	INCQ       R8
	CMPQ       R8, end+16(FP)
	JLT        row
	VZEROUPPER
	RET

#define SQUARE(load, store, keep) \
	load((SI)(AX*1), V1); \
	VFMADD231PD V1, V1, V0

// func rowSquaresAVX2(sums, a []float64, stride, cols int)
TEXT ·rowSquaresAVX2(SB), NOSPLIT, $0-64
	MOVQ sums_base+0(FP), DI
	MOVQ sums_len+8(FP), DX
	MOVQ a_base+24(FP), SI
	MOVQ stride+48(FP), R8
	MOVQ cols+56(FP), R9

row:
	MOVQ   R9, CX
	XORL   AX, AX
	ZERO(V0)
	EACH(SQUARE)
	SUM(V0, Y0, X0)
	VMOVSD X0, (DI)
	ADDQ   $8, DI
	LEAQ   (SI)(R8*8), SI
	DECQ   DX
	JNZ    row
	VZEROUPPER
	RET

// func rotateChainAVX2(a []float64, stride, cols int, turns []Turn)
// It takes one vector of columns up through all the rows, carrying the lower row of
// each pair in V0.
TEXT ·rotateChainAVX2(SB), NOSPLIT, $0-64
	MOVQ  stride+24(FP), R8
	MOVQ  cols+32(FP), CX
	MOVQ  turns_base+40(FP), R9
	MOVQ  turns_len+48(FP), R10
	SHLQ  $3, R8
	MOVQ  R10, DX
	IMULQ R8, DX
	ADDQ  a_base+0(FP), DX      // the last row
	IMULQ $Turn__size, R10

columns:
	MOVQ    DX, SI
	MOVQ    R10, AX
	VMOVUPD (SI), V0

turn:
	SUBQ         R8, SI
	VBROADCASTSD (Turn_Cos-Turn__size)(R9)(AX*1), V1
	VBROADCASTSD (Turn_Sin-Turn__size)(R9)(AX*1), V2
	VMULPD       (SI), V1, V3
	VMULPD       (SI), V2, V4
	VFMADD231PD  V1, V0, V4                          // c·y + s·x
	VFNMADD213PD V3, V2, V0                          // c·x − s·y
	VMOVUPD      V4, (SI)(R8*1)
	SUBQ         $Turn__size, AX
	JNZ          turn

	VMOVUPD V0, (SI)
	ADDQ    $BYTES, DX
	SUBQ    $LANES, CX
	JNZ     columns
	VZEROUPPER
	RET
