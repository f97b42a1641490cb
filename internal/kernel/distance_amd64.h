// The distance tile is the product's, with columns of U for its rows, the last
// column first, and with points for its columns. So the triangle at the foot of a
// strip of U is the same step on ever fewer rows.
//
//	SI, DI    the last column of the strip, and the fifth last
//	R8, R9    bytes to 1 and 3 columns before
//	R10, R11  bytes to the next row of U, and of the points
//	BX, R14   the row of the points, and its mean
//	CX, R13   the rows above the triangle, and in it
//	DX        the sums

#define CENTRE(mean, term, point) VSUBPD point, mean, term
#define TOTAL(unused, total, v) VFMADD231PD v, v, total
#define FETCH(unused, total, sums) VMOVUPD sums, total
#define KEEPSUM(unused, total, sums) VMOVUPD total, sums

// DESCEND takes in one row of U.
#define DESCEND(ROWS, USE) \
	VBROADCASTSD (R14), Z15; \
	USE(CENTRE, (BX), BYTES(BX), (2*BYTES)(BX)); \
	ROWS(ACCUMULATE, USE, ADD); \
	ADDQ R10, SI; \
	ADDQ R10, DI; \
	ADDQ R11, BX; \
	ADDQ $8, R14

// NARROW is DESCEND for the row of the triangle that has n elements, if there is one.
#define NARROW(ROWS, USE, n, skip) CMPQ R13, $n; JLT skip; DESCEND(ROWS, USE); skip:

// lanes_amd64.h defines TALLEST, the rows of a whole tile, and WIDEROWS, the rows
// of the triangle that have more than four elements.
#define STRIP(USE) \
	TALLEST(APPLY, USE, CLEAR); \
	TESTQ CX, CX; \
	JZ    triangle; \
above: \
	DESCEND(TALLEST, USE); \
	DECQ  CX; \
	JNZ   above; \
triangle: \
	WIDEROWS(USE); \
	NARROW(ROWS4, USE, 4, three); \
	NARROW(ROWS3, USE, 3, two); \
	NARROW(ROWS2, USE, 2, one); \
	DESCEND(ROWS1, USE); \
	USE(FETCH, (DX), BYTES(DX), (2*BYTES)(DX)); \
	TALLEST(APPLY, USE, TOTAL); \
	USE(KEEPSUM, (DX), BYTES(DX), (2*BYTES)(DX)); \
	VZEROUPPER; \
	RET

TEXT strip1<>(SB), NOSPLIT, $0
	STRIP(USE1)

TEXT strip2<>(SB), NOSPLIT, $0
	STRIP(USE2)

TEXT strip3<>(SB), NOSPLIT, $0
	STRIP(USE3)

// func distanceTileAVX2(d *Distance, first, end, point int)
TEXT ·distanceTileAVX2(SB), NOSPLIT, $0-32
	MOVQ d+0(FP), AX
	MOVQ first+8(FP), CX
	MOVQ end+16(FP), R13
	MOVQ point+24(FP), R12
	MOVQ $-8, R8
	MOVQ $-24, R9
	MOVQ ROWSTEP_OF(Distance_U, AX), R10
	MOVQ ROWSTEP_OF(Distance_Points, AX), R11
	SHLQ $3, R10
	SHLQ $3, R11
	MOVQ DATA_OF(Distance_U, AX), SI
	MOVQ DATA_OF(Distance_Points, AX), BX
	MOVQ Distance_Sums(AX), DX
	MOVQ Distance_Mean(AX), R14
	LEAQ -8(SI)(R13*8), SI
	LEAQ (SI)(R8*4), DI
	LEAQ (BX)(R12*8), BX
	LEAQ (DX)(R12*8), DX
	SUBQ CX, R13

	MOVQ Distance_Count(AX), AX
	SUBQ R12, AX                // the points that are left
	CMPQ AX, $(2*LANES)
	JLE  2(PC)
	JMP  strip3<>(SB)
	CMPQ AX, $LANES
	JLE  2(PC)
	JMP  strip2<>(SB)
	JMP  strip1<>(SB)
