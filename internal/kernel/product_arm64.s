//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// The register tile holds 1, 2 or 4 rows of 2, 4 or 8 columns. At each step in
// depth it loads a row of B into V16 to V19, and adds it to each row of sums,
// times an element of A broadcast into V20.
//
//	R1 to R4  the rows of A       R7  bytes to the next column of A
//	R5        the row of B        R8  bytes to the next row of B
//	R6        the row of C        R9  bytes to the next row of C
//	R10       the depth left      R11 the number of columns
//	V21, V22  alpha and beta      R12 zero if beta is

// ROWSn runs DO(F, the row of A, its four sums) for n rows.
#define ROWS1(DO, F) DO(F, R1, V0, V1, V2, V3)
#define ROWS2(DO, F) ROWS1(DO, F); DO(F, R2, V4, V5, V6, V7)
#define ROWS4(DO, F) ROWS2(DO, F); DO(F, R3, V8, V9, V10, V11); DO(F, R4, V12, V13, V14, V15)

// USEn runs OP(term, sum) on the first n vectors of a row.
#define USE1(OP, w, x, y, z) OP(V16, w)
#define USE2(OP, w, x, y, z) USE1(OP, w, x, y, z); OP(V17, x)
#define USE4(OP, w, x, y, z) USE2(OP, w, x, y, z); OP(V18, y); OP(V19, z)

#define CLEAR(term, sum) VEOR sum.B16, sum.B16, sum.B16
#define TERM(term, sum) VFMLA V20.D2, term.D2, sum.D2

// FINISH writes alpha·sum + beta·C to the next two columns, which R13 points to.
#define FINISH(term, sum) \
	CLEAR(term, term); \
	VFMLA  V21.D2, sum.D2, term.D2; \
	CBZ    R12, 3(PC); \
	VLD1   (R13), [V20.D2]; \
	VFMLA  V22.D2, V20.D2, term.D2; \
	VST1.P [term.D2], 16(R13)

#define GET1 VLD1.P (R5)(R8), [V16.D2]
#define GET2 VLD1.P (R5)(R8), [V16.D2, V17.D2]
#define GET4 VLD1.P (R5)(R8), [V16.D2, V17.D2, V18.D2, V19.D2]

// What can be done to a row.
#define START(USE, a, w, x, y, z) USE(CLEAR, w, x, y, z)
#define ACCUMULATE(USE, a, w, x, y, z) VLD1R.P (a)(R7), [V20.D2]; USE(TERM, w, x, y, z)
#define STORE(USE, a, w, x, y, z) MOVD R6, R13; USE(FINISH, w, x, y, z); ADD R9, R6

// TILE is the kernel for one height and width. The last argument is its label.
#define TILE(ROWS, USE, GET, step) \
	ROWS(START, USE); \
step: \
	GET; \
	ROWS(ACCUMULATE, USE); \
	SUBS $1, R10; \
	BNE  step; \
	ROWS(STORE, USE); \
	RET

// WIDTHS picks the kernel of one height for R11 columns.
#define WIDTHS(ROWS) \
	CMP $4, R11; \
	BEQ four; \
	BLT two; \
	TILE(ROWS, USE4, GET4, step8); \
four: \
	TILE(ROWS, USE2, GET2, step4); \
two: \
	TILE(ROWS, USE1, GET1, step2)

TEXT rows1<>(SB), NOSPLIT, $0
	WIDTHS(ROWS1)

TEXT rows2<>(SB), NOSPLIT, $0
	WIDTHS(ROWS2)

TEXT rows4<>(SB), NOSPLIT, $0
	WIDTHS(ROWS4)

// func tileNEON(p *Product, i, j, rows, cols int)
// The depth is at least 1.
TEXT ·tileNEON(SB), NOSPLIT, $0-40
	MOVD p+0(FP), R0
	MOVD (Product_A+Grid_Data)(R0), R1
	MOVD (Product_B+Grid_Data)(R0), R5
	MOVD (Product_C+Grid_Data)(R0), R6
	MOVD (Product_A+Grid_RowStep)(R0), R13
	MOVD (Product_A+Grid_ColStep)(R0), R7
	MOVD (Product_B+Grid_RowStep)(R0), R8
	MOVD (Product_C+Grid_RowStep)(R0), R9
	LSL  $3, R13
	LSL  $3, R7
	LSL  $3, R8
	LSL  $3, R9

	MOVD i+8(FP), R10
	MOVD j+16(FP), R11
	MADD R10, R1, R13, R1
	MADD R10, R6, R9, R6
	ADD  R11<<3, R5
	ADD  R11<<3, R6
	MOVD Product_panel(R0), R11
	ADD  R11<<3, R5
	ADD  R13, R1, R2
	ADD  R13, R2, R3
	ADD  R13, R3, R4

	MOVD Product_Alpha(R0), R12
	VDUP R12, V21.D2
	MOVD Product_Beta(R0), R12
	VDUP R12, V22.D2
	LSL  $1, R12                // drops the sign

	MOVD Product_Depth(R0), R10
	MOVD cols+32(FP), R11
	MOVD rows+24(FP), R13
	TBZ  $2, R13, 2(PC)
	B    rows4<>(SB)
	TBZ  $1, R13, 2(PC)
	B    rows2<>(SB)
	B    rows1<>(SB)
