// WATCH leaves a NaN in V2, which starts as zero, if v is not finite. It overwrites
// V1. FINITE then sets a byte to whether there is none.
#define WATCH(v) VSUBPD v, v, V1; OR(V1, V2)
#define FINITE(result) SUM(V2, Y2, X2); VUCOMISD X2, X2; SETPC result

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
	store(V0, (DI)(AX*1)); \
	WATCH(V0)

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
	ZERO(V2)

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
	load((SI)(AX*1), V1); \
	VFMADD231PD V1, V1, V0

// func rowSquaresAVX2(sums, a []float64, stride, cols int)
TEXT ·rowSquaresAVX2(SB), NOSPLIT, $0-64
	MOVQ sums_base+0(FP), DI
	MOVQ sums_len+8(FP), DX
	MOVQ a_base+24(FP), SI
	MOVQ stride+48(FP), R8
	MOVQ cols+56(FP), CX
	SPLIT

row:
	ZERO(V0)
	ACROSS(SQUARE, whole, part, done)
	SUM(V0, Y0, X0)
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
	ZERO(V0)
	ACROSS(DOT, whole, part, done)
	SUM(V0, Y0, X0)
	VXORPD       X3, X0, X0
	VBROADCASTSD X0, V0
	ACROSS(AXPY, addWhole, addPart, added)
	LEAQ         (DI)(R8*8), DI
	DECQ         DX
	JNZ          row
	VZEROUPPER
	RET

#define OFFSET(load) load((SI)(AX*1), V4); load((R9)(AX*1), V3); VADDPD V4, V3, V3

// RAISE takes the lanes of V0 up to the sums. V5 holds −∞, which stands in for the
// lanes past the end of the row.
#define RAISE(load, store, keep) \
	OFFSET(load); \
	WATCH(V4); \
	XOR(V5, V3); \
	keep(V3); \
	XOR(V5, V3); \
	VMAXPD V3, V0, V0

// SEEK lowers R10 to the first column whose sum is V0. A match in a lane past the
// end comes after the true one.
#define SEEK(load, store, keep) \
	OFFSET(load); \
	EQUAL(V3, V0, BX); \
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
	ZERO(V2)
	MOVQ         $0xfff0000000000000, AX
	VMOVQ        AX, X5
	VBROADCASTSD X5, V5

row:
	VMOVAPD      V5, V0
	ACROSS(RAISE, whole, part, done)
	REDUCE(VMAXPD, V0, Y0, X0)
	VBROADCASTSD X0, V0
	MOVQ         R11, R10
	ACROSS(SEEK, seekWhole, seekPart, found)
	SHRQ         $3, R10
	MOVQ         R10, (DI)
	ADDQ         $8, DI
	LEAQ         (SI)(R8*8), SI
	DECQ         DX
	JNZ          row
	FINITE(finite+80(FP))
	VZEROUPPER
	RET

// ROTATEROWS rotates a vector x of the row at SI and a vector y of the row below. It stores
// the new y, and leaves the new x in y's register.
#define ROTATEROWS(offset, y) \
	VMULPD       offset(SI), V1, V3; \
	VMULPD       offset(SI), V2, V4; \
	VFMADD231PD  V1, y, V4; /* c·y + s·x */ \
	VFNMADD213PD V3, V2, y; /* c·x − s·y */ \
	VMOVUPD      V4, offset(SI)(R8*1)
#define PICKUP(offset, y) VMOVUPD offset(SI), y
#define SETDOWN(offset, y) VMOVUPD y, offset(SI)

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
	LINE(PICKUP)

turn:
	SUBQ         R8, SI
	VBROADCASTSD (Rotation_Cos-Rotation__size)(R9)(AX*1), V1
	VBROADCASTSD (Rotation_Sin-Rotation__size)(R9)(AX*1), V2
	LINE(ROTATEROWS)
	SUBQ         $Rotation__size, AX
	JNZ          turn

	LINE(SETDOWN)
	ADDQ $(8*const_Line), DX
	SUBQ $const_Line, CX
	JNZ  columns
	VZEROUPPER
	RET
