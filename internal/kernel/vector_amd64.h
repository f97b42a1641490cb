#define DOT(load, store, keep) \
	load((SI)(AX*1), Z4); \
	load((DI)(AX*1), Z5); \
	VFMADD231PD Z4, Z5, Z0

// func dotAVX2(x, y []float64) float64
TEXT ·dotAVX2(SB), NOSPLIT, $0-56
	MOVQ x_base+0(FP), SI
	MOVQ x_len+8(FP), CX
	MOVQ y_base+24(FP), DI
	XORL AX, AX
	ZERO(Z0)
	CMPQ CX, $(4*LANES)
	JLT  rest
	ZERO(Z1)
	ZERO(Z2)
	ZERO(Z3)

four: // independent sums hide the latency of each addition
	VMOVUPD     (SI)(AX*1), Z4
	VMOVUPD     BYTES(SI)(AX*1), Z5
	VMOVUPD     (2*BYTES)(SI)(AX*1), Z6
	VMOVUPD     (3*BYTES)(SI)(AX*1), Z7
	VFMADD231PD (DI)(AX*1), Z4, Z0
	VFMADD231PD BYTES(DI)(AX*1), Z5, Z1
	VFMADD231PD (2*BYTES)(DI)(AX*1), Z6, Z2
	VFMADD231PD (3*BYTES)(DI)(AX*1), Z7, Z3
	ADDQ        $(4*BYTES), AX
	SUBQ        $(4*LANES), CX
	CMPQ        CX, $(4*LANES)
	JGE         four
	VADDPD      Z1, Z0, Z0
	VADDPD      Z3, Z2, Z2
	VADDPD      Z2, Z0, Z0

rest:
	EACH(DOT)
	SUM(Z0, Y0, X0)
	VZEROUPPER
	MOVSD X0, ret+48(FP)
	RET

#define AXPY(load, store, keep) \
	load((SI)(AX*1), Z1); \
	load((DI)(AX*1), Z2); \
	VFMADD231PD Z0, Z1, Z2; \
	store(Z2, (DI)(AX*1))

// func axpyAVX2(alpha float64, x, y []float64)
TEXT ·axpyAVX2(SB), NOSPLIT, $0-56
	VBROADCASTSD alpha+0(FP), Z0
	MOVQ         x_base+8(FP), SI
	MOVQ         x_len+16(FP), CX
	MOVQ         y_base+32(FP), DI
	XORL         AX, AX
	EACH(AXPY)
	VZEROUPPER
	RET

#define SCALE(load, store, keep) \
	load((SI)(AX*1), Z1); \
	VMULPD Z0, Z1, Z1; \
	store(Z1, (SI)(AX*1))

// func scaleAVX2(alpha float64, x []float64)
TEXT ·scaleAVX2(SB), NOSPLIT, $0-32
	VBROADCASTSD alpha+0(FP), Z0
	MOVQ         x_base+8(FP), SI
	MOVQ         x_len+16(FP), CX
	XORL         AX, AX
	EACH(SCALE)
	VZEROUPPER
	RET

#define ROTATE(load, store, keep) \
	load((SI)(AX*1), Z2); \
	load((DI)(AX*1), Z3); \
	VMULPD       Z1, Z3, Z4; \
	VMULPD       Z1, Z2, Z5; \
	VFMSUB231PD  Z0, Z2, Z4; /* c·x − s·y */ \
	VFMADD231PD  Z0, Z3, Z5; /* c·y + s·x */ \
	store(Z4, (SI)(AX*1)); \
	store(Z5, (DI)(AX*1))

// func rotateAVX2(x, y []float64, c, s float64)
TEXT ·rotateAVX2(SB), NOSPLIT, $0-64
	MOVQ         x_base+0(FP), SI
	MOVQ         x_len+8(FP), CX
	MOVQ         y_base+24(FP), DI
	VBROADCASTSD c+48(FP), Z0
	VBROADCASTSD s+56(FP), Z1
	XORL         AX, AX
	EACH(ROTATE)
	VZEROUPPER
	RET

#define QUOTIENT(load, store, keep) \
	load((SI)(AX*1), Z4); \
	load((BX)(AX*1), Z5); \
	VSUBPD      Z2, Z5, Z5; \
	VSUBPD      Z3, Z5, Z5; \
	VDIVPD      Z5, Z4, Z5; \
	keep(Z5); /* a lane past the end may hold 0/0 */ \
	store(Z5, (DI)(AX*1)); \
	VFMADD231PD Z5, Z4, Z0; \
	VFMADD231PD Z5, Z5, Z1

// func quotientsAVX2(q, x, poles []float64, origin, offset float64) (value, slope float64)
TEXT ·quotientsAVX2(SB), NOSPLIT, $0-104
	MOVQ         q_base+0(FP), DI
	MOVQ         x_base+24(FP), SI
	MOVQ         x_len+32(FP), CX
	MOVQ         poles_base+48(FP), BX
	VBROADCASTSD origin+72(FP), Z2
	VBROADCASTSD offset+80(FP), Z3
	XORL         AX, AX
	ZERO(Z0)
	ZERO(Z1)
	EACH(QUOTIENT)
	SUM(Z0, Y0, X0)
	SUM(Z1, Y1, X1)
	VZEROUPPER
	MOVSD        X0, value+88(FP)
	MOVSD        X1, slope+96(FP)
	RET
