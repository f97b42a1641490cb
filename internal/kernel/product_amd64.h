// The register tile holds up to 4 rows (8 with AVX-512) of up to three vectors. At
// each step in depth it loads a row of B into Z12 to Z14, and adds it to each row
// of sums, times an element of A broadcast into Z15.
//
//	SI, DI    rows 0 and 4 of A      R8, R9  bytes to 1 and 3 rows below in A
//	BX        the row of B           R10     bytes to the next column of A
//	DX        the row of C           R11     bytes to the next row of B
//	CX        the depth left         R12     bytes to the next row of C
//	AX        the Product            R13     the number of columns
//	R14       the place in Ahead

// ROWSn runs DO(F, G, the row's element of A, its three sums) for n rows.
#define ROWS1(DO, F, G) DO(F, G, (SI), Z0, Z1, Z2)
#define ROWS2(DO, F, G) ROWS1(DO, F, G); DO(F, G, (SI)(R8*1), Z3, Z4, Z5)
#define ROWS3(DO, F, G) ROWS2(DO, F, G); DO(F, G, (SI)(R8*2), Z6, Z7, Z8)
#define ROWS4(DO, F, G) ROWS3(DO, F, G); DO(F, G, (SI)(R9*1), Z9, Z10, Z11)
#define ROWS5(DO, F, G) ROWS4(DO, F, G); DO(F, G, (DI), Z16, Z17, Z18)
#define ROWS6(DO, F, G) ROWS5(DO, F, G); DO(F, G, (DI)(R8*1), Z19, Z20, Z21)
#define ROWS7(DO, F, G) ROWS6(DO, F, G); DO(F, G, (DI)(R8*2), Z22, Z23, Z24)
#define ROWS8(DO, F, G) ROWS7(DO, F, G); DO(F, G, (DI)(R9*1), Z25, Z26, Z27)

// USEn runs OP(factor, term, sum) on the first n vectors of a row.
#define USE1(OP, x, y, z) OP(Z15, Z12, x)
#define USE2(OP, x, y, z) USE1(OP, x, y, z); OP(Z15, Z13, y)
#define USE3(OP, x, y, z) USE2(OP, x, y, z); OP(Z15, Z14, z)

#define CLEAR(factor, term, sum) ZERO(sum)
#define ADD(factor, term, sum) VFMADD231PD factor, term, sum
#define TIMES(factor, term, sum) VMULPD factor, sum, sum

// GETn and PUTn move a row of n vectors, the last one in part. GET and PUT move
// three whole ones.
#define GET1(p) REMASK; LOADPART((p), Z12)
#define GET2(p) REMASK; MOVE((p), Z12); LOADPART(BYTES(p), Z13)
#define GET3(p) REMASK; MOVE((p), Z12); MOVE(BYTES(p), Z13); LOADPART((2*BYTES)(p), Z14)
#define GET(p) MOVE((p), Z12); MOVE(BYTES(p), Z13); MOVE((2*BYTES)(p), Z14)
#define PUT1(x, y, z) STOREPART(x, (DX))
#define PUT2(x, y, z) MOVE(x, (DX)); LEAQ BYTES(DX), BX; STOREPART(y, (BX))
#define PUT3(x, y, z) MOVE(x, (DX)); MOVE(y, BYTES(DX)); LEAQ (2*BYTES)(DX), BX; STOREPART(z, (BX))
#define PUT(x, y, z) MOVE(x, (DX)); MOVE(y, BYTES(DX)); MOVE(z, (2*BYTES)(DX))

// What can be done to a row.
#define APPLY(USE, OP, a, x, y, z) USE(OP, x, y, z)
#define ACCUMULATE(USE, OP, a, x, y, z) VBROADCASTSD a, Z15; USE(OP, x, y, z)
#define BLEND(USE, LOAD, a, x, y, z) LOAD(BX); ADDQ R12, BX; ACCUMULATE(USE, ADD, Product_Beta(AX), x, y, z)
#define STORE(SAVE, unused, a, x, y, z) SAVE(x, y, z); ADDQ R12, DX

// TILE is the kernel for one height and width. The last arguments are its labels.
#define TILE(ROWS, USE, LOAD, SAVE, step, finish, store) \
	ROWS(APPLY, USE, CLEAR); \
	TESTQ CX, CX; \
	JZ    finish; \
step: \
	PREFETCHT1 (R14); \
	ADDQ  Product_prefetchStep(AX), R14; \
	LOAD(BX); \
	ROWS(ACCUMULATE, USE, ADD); \
	ADDQ  R10, SI; \
	ADDQ  R10, DI; \
	ADDQ  R11, BX; \
	DECQ  CX; \
	JNZ   step; \
finish: \
	VBROADCASTSD Product_Alpha(AX), Z15; \
	ROWS(APPLY, USE, TIMES); \
	MOVQ  Product_Beta(AX), CX; \
	ADDQ  CX, CX; /* drops the sign */ \
	JZ    store; \
	MOVQ  DX, BX; \
	ROWS(BLEND, USE, LOAD); \
store: \
	REMASK; \
	ROWS(STORE, SAVE, SAVE); \
	VZEROUPPER; \
	RET

// WIDTHS picks the kernel of one height for R13 columns.
#define WIDTHS(ROWS) \
	CMPQ R13, $(3*LANES); \
	JLT  three; \
	TILE(ROWS, USE3, GET, PUT, step, finish, store); \
three: \
	CMPQ R13, $(2*LANES); \
	JLE  two; \
	TILE(ROWS, USE3, GET3, PUT3, step3, finish3, store3); \
two: \
	CMPQ R13, $LANES; \
	JLE  one; \
	TILE(ROWS, USE2, GET2, PUT2, step2, finish2, store2); \
one: \
	TILE(ROWS, USE1, GET1, PUT1, step1, finish1, store1)

TEXT rows1<>(SB), NOSPLIT, $0
	WIDTHS(ROWS1)

TEXT rows2<>(SB), NOSPLIT, $0
	WIDTHS(ROWS2)

TEXT rows4<>(SB), NOSPLIT, $0
	WIDTHS(ROWS4)

// func tileAVX2(p *Product, i, j, rows, cols int)
TEXT ·tileAVX2(SB), NOSPLIT, $0-40
	MOVQ cols+32(FP), R13
	LEAQ -1(R13), CX
	ANDQ $(LANES-1), CX
	INCQ CX             // the columns in the last vector
	MASK(CX)

	MOVQ p+0(FP), AX
	MOVQ ROWSTEP_OF(Product_A, AX), R8
	MOVQ COLSTEP_OF(Product_A, AX), R10
	MOVQ ROWSTEP_OF(Product_B, AX), R11
	MOVQ ROWSTEP_OF(Product_C, AX), R12
	SHLQ $3, R8
	SHLQ $3, R10
	SHLQ $3, R11
	SHLQ $3, R12
	LEAQ (R8)(R8*2), R9

	MOVQ  i+8(FP), SI
	MOVQ  j+16(FP), BX
	MOVQ  SI, DX
	IMULQ R8, SI
	IMULQ R12, DX
	SHLQ  $3, BX
	ADDQ  BX, DX
	MOVQ  Product_panel(AX), CX
	LEAQ  (BX)(CX*8), BX
	ADDQ  DATA_OF(Product_A, AX), SI
	ADDQ  DATA_OF(Product_B, AX), BX
	ADDQ  DATA_OF(Product_C, AX), DX
	LEAQ  (SI)(R8*4), DI

	// A product that is worth packing has C out of cache, so prefetch the tile now.
	TESTQ CX, CX
	JZ    start
	MOVQ  rows+24(FP), R14
	MOVQ  DX, CX

fetch:
	PREFETCHT0 (CX)
	PREFETCHT0 BYTES(CX)
	PREFETCHT0 (2*BYTES)(CX)
	PREFETCHT0 (3*BYTES-8)(CX)
	ADDQ       R12, CX
	DECQ       R14
	JNZ        fetch

start:
	MOVQ    Product_Depth(AX), CX
	MOVQ    Product_Ahead(AX), R14
	TESTQ   R14, R14
	CMOVQEQ AX, R14                  // prefetching nil would walk the page tables
	ADDQ    Product_prefetched(AX), R14

#ifdef AVX512
	CMPQ rows+24(FP), $8
	JNE  2(PC)
	JMP  rows8<>(SB)
#endif

	CMPQ rows+24(FP), $4
	JNE  2(PC)
	JMP  rows4<>(SB)
	CMPQ rows+24(FP), $2
	JNE  2(PC)
	JMP  rows2<>(SB)
	JMP  rows1<>(SB)
