// What differs between AVX2 and AVX-512, so that each kernel is written once.
//
//	Z0 to Z15        the vector registers, of LANES values or BYTES bytes; Y0 to Y15 for AVX2
//	MASK(count)      selects the first count lanes; overwrites count and R15
//	REMASK           selects them again after Z15 was used for something else
//	LOADPART(m, v)   loads the selected lanes and zeroes the others
//	STOREPART(v, m)  stores the selected lanes
//	KEEPPART(v)      zeroes the lanes that are not selected
//	AND, OR, XOR     combine the bits of v into w
//	EQUAL(v, w, r)   sets a bit of r for each lane where v equals w; overwrites v
//	FOLD(OP, v, y)   combines the upper half of a 512-bit v with its lower half, y
//	LINE(DO)         runs DO(offset, register) for each vector of a cache line
//	PANEL(DO)        does so for a Panel of values
//
// Memory under a lane that is not selected is never touched and cannot fault.
// (QEMU 7.2 departs from that in AVX2 loads, and so fails the guard tests.)

#include "go_asm.h"
#include "textflag.h"

#ifdef AVX512

#define LANES 8
#define BYTES 64
#define MASK(count) FINDMASK(count); VMOVUPD (R15), Z15; VPTESTMQ Z15, Z15, K1
#define REMASK
#define LOADPART(m, v) VMOVUPD.Z m, K1, v
#define STOREPART(v, m) VMOVUPD v, K1, m
#define KEEPPART(v) VMOVAPD.Z v, K1, v
#define AND(v, w) VPANDQ v, w, w
#define OR(v, w) VPORQ v, w, w
#define XOR(v, w) VPXORQ v, w, w
#define EQUAL(v, w, r) VCMPPD $0, v, w, K2; KMOVW K2, r
#define FOLD(OP, v, y) VEXTRACTF64X4 $1, v, Y14; OP Y14, y, y
#define LINE(DO) DO(0, Z0)
#define PANEL(DO) DO(0, Z0); DO(64, Z1); DO(128, Z2); DO(192, Z3)
#define TALLEST ROWS8
#define WIDEROWS(USE) NARROW(ROWS8, USE, 8, seven); NARROW(ROWS7, USE, 7, six); \
	NARROW(ROWS6, USE, 6, five); NARROW(ROWS5, USE, 5, four)

#else

#define LANES 4
#define BYTES 32
#define Z0 Y0
#define Z1 Y1
#define Z2 Y2
#define Z3 Y3
#define Z4 Y4
#define Z5 Y5
#define Z6 Y6
#define Z7 Y7
#define Z8 Y8
#define Z9 Y9
#define Z10 Y10
#define Z11 Y11
#define Z12 Y12
#define Z13 Y13
#define Z14 Y14
#define Z15 Y15
#define MASK(count) FINDMASK(count); REMASK
#define REMASK VMOVUPD (R15), Y15
#define LOADPART(m, v) VMASKMOVPD m, Y15, v
#define KEEPPART(v) VANDPD Y15, v, v
#define AND(v, w) VPAND v, w, w
#define OR(v, w) VPOR v, w, w
#define XOR(v, w) VPXOR v, w, w
#define EQUAL(v, w, r) VCMPPD $0, v, w, v; VMOVMSKPD v, r
#define FOLD(OP, v, y)
#define LINE(DO) DO(0, Z0); DO(BYTES, Z5)
#define PANEL(DO) DO(0, Z0); DO(32, Z1); DO(64, Z2); DO(96, Z3); DO(128, Z4); DO(160, Z5); DO(192, Z6); DO(224, Z7)
#define TALLEST ROWS4
#define WIDEROWS(USE)

// AMD's processors take a masked store slowly, and cannot forward it to a load. So
// this one goes by halves, and asks the mask in memory which lanes are selected.
#define STOREPART(v, m) \
	VEXTRACTF128 $0, v, X15; \
	CMPB         8(R15), $0; \
	JNE          3(PC); \
	VMOVSD       X15, m; \
	JMP          9(PC); \
	VMOVUPD      X15, m; \
	CMPB         16(R15), $0; \
	JEQ          6(PC); \
	VEXTRACTF128 $1, v, X15; \
	VMOVSD       X15, 16 m; \
	CMPB         24(R15), $0; \
	JEQ          2(PC); \
	VMOVUPD      v, m; \
	REMASK

#endif

#define ZERO(v) XOR(v, v)

// FINDMASK points R15 at count lanes of ones, which zeros follow.
#define FINDMASK(count) LEAQ ·laneMasks+64(SB), R15; SHLQ $3, count; SUBQ count, R15

// MOVE and KEEP stand for LOADPART, STOREPART and KEEPPART on a whole vector.
#define MOVE(from, to) VMOVUPD from, to
#define KEEP(v)

// REDUCE combines the lanes of a register, given by its three names, in its first
// lane. It overwrites Z14.
#define REDUCE(OP, v, y, x) \
	FOLD(OP, v, y); \
	VEXTRACTF128 $1, y, X14; \
	OP           X14, x, x; \
	VUNPCKHPD    x, x, X14; \
	OP           X14, x, x

#define SUM(v, y, x) REDUCE(VADDPD, v, y, x)

// EACH runs STEP(load, store, keep) over CX values: on whole vectors, then on the
// part of one that is left. AX is the offset in bytes, and CX is used up.
#define EACH(STEP) \
	SUBQ $LANES, CX; \
	JLT  part; \
whole: \
	STEP(MOVE, MOVE, KEEP); \
	ADDQ $BYTES, AX; \
	SUBQ $LANES, CX; \
	JGE  whole; \
part: \
	ADDQ $LANES, CX; \
	JZ   done; \
	MASK(CX); \
	STEP(LOADPART, STOREPART, KEEPPART); \
done:

// SPLIT prepares ACROSS for rows of CX values: it selects the lanes of the last
// part, sets R14 to zero if there is none, and CX to the bytes before it.
#define SPLIT MOVQ CX, R14; ANDQ $(LANES-1), R14; SUBQ R14, CX; SHLQ $3, CX; MASK(R14)

// ACROSS is EACH for one of many rows. The last arguments are its labels.
#define ACROSS(STEP, whole, part, done) \
	XORL  AX, AX; \
	TESTQ CX, CX; \
	JZ    part; \
whole: \
	STEP(MOVE, MOVE, KEEP); \
	ADDQ  $BYTES, AX; \
	CMPQ  AX, CX; \
	JLT   whole; \
	TESTQ R14, R14; \
	JZ    done; \
part: \
	STEP(LOADPART, STOREPART, KEEPPART); \
done:

// The parts of a Grid, at an offset in the structure that a register points to.
#define DATA_OF(grid, base) (grid+Grid_Data)(base)
#define ROWSTEP_OF(grid, base) (grid+Grid_RowStep)(base)
#define COLSTEP_OF(grid, base) (grid+Grid_ColStep)(base)
