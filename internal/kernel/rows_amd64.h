// TESTFINITE leaves a NaN in Z2, which starts as zero, if v is not finite. It overwrites
// Z1. FINITE then sets a byte to whether there is none.
#define TESTFINITE(v) VSUBPD v, v, Z1; OR(Z1, Z2)
#define FINITE(result) SUM(Z2, Y2, X2); VUCOMISD X2, X2; SETPC result

// R10 and R11 point to the shift and the scale, or are nil.
#define STANDARDIZE(load, store, keep) \
	PREFETCHT0 (BX)(AX*1); \
	load((SI)(AX*1), Z0); \
	TESTQ      R10, R10; \
	JZ         3(PC); \
	load((R10)(AX*1), Z1); \
	VSUBPD     Z1, Z0, Z0; \
	TESTQ      R11, R11; \
	JZ         3(PC); \
	load((R11)(AX*1), Z1); \
	VMULPD     Z1, Z0, Z0; \
	store(Z0, (DI)(AX*1)); \
	TESTFINITE(Z0)

// func standardizeAVX2(job *Gather, first, end, ahead int) (finite bool)
TEXT ·standardizeAVX2(SB), NOSPLIT, $0-33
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
	MOVQ  Gather_Cols(DX), CX
	SPLIT
	ZERO(Z2)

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
	LEAQ       -8(BX)(R14*1), AX
	PREFETCHT0 (AX)(CX*1)
	ACROSS(STANDARDIZE, whole, part, done)
	ADDQ       R13, DI
	INCQ       R8
	CMPQ       R8, end+16(FP)
	JLT        row
	FINITE(finite+32(FP))
	VZEROUPPER
	RET

#define SQUARE(load, store, keep) \
	load((SI)(AX*1), Z1); \
	VFMADD231PD Z1, Z1, Z0

// func rowSquaresAVX2(sums, a []float64, stride, cols int)
TEXT ·rowSquaresAVX2(SB), NOSPLIT, $0-64
	MOVQ sums_base+0(FP), DI
	MOVQ sums_len+8(FP), DX
	MOVQ a_base+24(FP), SI
	MOVQ stride+48(FP), R8
	MOVQ cols+56(FP), CX
	SPLIT

row:
	ZERO(Z0)
	ACROSS(SQUARE, whole, part, done)
	SUM(Z0, Y0, X0)
	VMOVSD X0, (DI)
	ADDQ   $8, DI
	LEAQ   (SI)(R8*8), SI
	DECQ   DX
	JNZ    row
	VZEROUPPER
	RET

// func reflectRowsAVX2(a []float64, stride, rows int, v []float64)
TEXT ·reflectRowsAVX2(SB), NOSPLIT, $0-64
	MOVQ  a_base+0(FP), DI
	MOVQ  stride+24(FP), R8
	MOVQ  rows+32(FP), DX
	MOVQ  v_base+40(FP), SI
	MOVQ  v_len+48(FP), CX
	MOVQ  $0x8000000000000000, AX
	VMOVQ AX, X3                  // the sign bit
	SPLIT

row:
	ZERO(Z0)
	ACROSS(DOT, whole, part, done)
	SUM(Z0, Y0, X0)
	VXORPD       X3, X0, X0
	VBROADCASTSD X0, Z0
	ACROSS(AXPY, addWhole, addPart, added)
	LEAQ         (DI)(R8*8), DI
	DECQ         DX
	JNZ          row
	VZEROUPPER
	RET

#define OFFSET(load) load((SI)(AX*1), Z4); load((R9)(AX*1), Z3); VADDPD Z4, Z3, Z3

// MAXIMUM takes the lanes of Z0 up to the sums. Z5 holds −∞, which stands in for the
// lanes past the end of the row.
#define MAXIMUM(load, store, keep) \
	OFFSET(load); \
	TESTFINITE(Z4); \
	XOR(Z5, Z3); \
	keep(Z3); \
	XOR(Z5, Z3); \
	VMAXPD Z3, Z0, Z0

// ARGMAX lowers R10 to the first column whose sum is Z0. A match in a lane past the
// end comes after the true one.
#define ARGMAX(load, store, keep) \
	OFFSET(load); \
	EQUAL(Z3, Z0, BX); \
	BSFL    BX, BX; \
	LEAQ    (AX)(BX*8), BX; \
	CMOVQEQ R10, BX; \
	CMPQ    BX, R10; \
	CMOVQLT BX, R10

// func rowLargestAVX2(best []int, a []float64, stride int, offsets []float64) (finite bool)
TEXT ·rowLargestAVX2(SB), NOSPLIT, $0-81
	MOVQ best_base+0(FP), DI
	MOVQ best_len+8(FP), DX
	MOVQ a_base+24(FP), SI
	MOVQ stride+48(FP), R8
	MOVQ offsets_base+56(FP), R9
	MOVQ offsets_len+64(FP), CX
	LEAQ -8(CX*8), R11           // the last column, in bytes
	SPLIT
	ZERO(Z2)
	MOVQ         $0xfff0000000000000, AX
	VMOVQ        AX, X5
	VBROADCASTSD X5, Z5

row:
	VMOVAPD      Z5, Z0
	ACROSS(MAXIMUM, whole, part, done)
	REDUCE(VMAXPD, Z0, Y0, X0)
	VBROADCASTSD X0, Z0
	MOVQ         R11, R10
	ACROSS(ARGMAX, seekWhole, seekPart, found)
	SHRQ         $3, R10
	MOVQ         R10, (DI)
	ADDQ         $8, DI
	LEAQ         (SI)(R8*8), SI
	DECQ         DX
	JNZ          row
	FINITE(finite+80(FP))
	VZEROUPPER
	RET

// ROTATEROWS rotates a vector x of the row at SI and a vector y of the row below.
// It stores the new y, and leaves the new x in y's register.
#define ROTATEROWS(offset, y) \
	VMULPD       offset(SI), Z1, Z3; \
	VMULPD       offset(SI), Z2, Z4; \
	VFMADD231PD  Z1, y, Z4; /* c·y + s·x */ \
	VFNMADD213PD Z3, Z2, y; /* c·x − s·y */ \
	VMOVUPD      Z4, offset(SI)(R8*1)
#define LOADLINE(offset, y) VMOVUPD offset(SI), y
#define STORELINE(offset, y) VMOVUPD y, offset(SI)

// func rotateChainAVX2(a []float64, stride, cols int, rotations []Rotation)
// It takes one cache line of columns up through all the rows.
TEXT ·rotateChainAVX2(SB), NOSPLIT, $0-64
	MOVQ  stride+24(FP), R8
	MOVQ  cols+32(FP), CX
	MOVQ  rotations_base+40(FP), R9
	MOVQ  rotations_len+48(FP), R10
	SHLQ  $3, R8
	MOVQ  R10, DX
	IMULQ R8, DX
	ADDQ  a_base+0(FP), DX      // the last row
	IMULQ $Rotation__size, R10

columns:
	MOVQ DX, SI
	MOVQ R10, AX
	LINE(LOADLINE)

rotation:
	SUBQ         R8, SI
	VBROADCASTSD (Rotation_Cos-Rotation__size)(R9)(AX*1), Z1
	VBROADCASTSD (Rotation_Sin-Rotation__size)(R9)(AX*1), Z2
	LINE(ROTATEROWS)
	SUBQ         $Rotation__size, AX
	JNZ          rotation

	LINE(STORELINE)
	ADDQ $(8*const_Line), DX
	SUBQ $const_Line, CX
	JNZ  columns
	VZEROUPPER
	RET
