#define DOT(load, store, keep) \
	load((SI)(AX*1), V4); \
	load((DI)(AX*1), V5); \
	VFMADD231PD V4, V5, V0

// func dotAVX2(x, y []float64) float64
TEXT ·dotAVX2(SB), NOSPLIT, $0-56
	MOVQ x_base+0(FP), SI
	MOVQ x_len+8(FP), CX
	MOVQ y_base+24(FP), DI
	XORL AX, AX
	ZERO(V0)
	CMPQ CX, $(4*LANES)
	JLT  rest
	ZERO(V1)
	ZERO(V2)
	ZERO(V3)

four: // independent sums hide the latency of each addition
	VMOVUPD     (SI)(AX*1), V4
	VMOVUPD     BYTES(SI)(AX*1), V5
	VMOVUPD     (2*BYTES)(SI)(AX*1), V6
	VMOVUPD     (3*BYTES)(SI)(AX*1), V7
	VFMADD231PD (DI)(AX*1), V4, V0
	VFMADD231PD BYTES(DI)(AX*1), V5, V1
	VFMADD231PD (2*BYTES)(DI)(AX*1), V6, V2
	VFMADD231PD (3*BYTES)(DI)(AX*1), V7, V3
	ADDQ        $(4*BYTES), AX
	SUBQ        $(4*LANES), CX
	CMPQ        CX, $(4*LANES)
	JGE         four
	VADDPD      V1, V0, V0
	VADDPD      V3, V2, V2
	VADDPD      V2, V0, V0

rest:
	EACH(DOT)
	SUM(V0, Y0, X0)
	VZEROUPPER
	MOVSD X0, ret+48(FP)
	RET

#define AXPY(load, store, keep) \
	load((SI)(AX*1), V1); \
	load((DI)(AX*1), V2); \
	VFMADD231PD V0, V1, V2; \
	store(V2, (DI)(AX*1))

// func axpyAVX2(alpha float64, x, y []float64)
TEXT ·axpyAVX2(SB), NOSPLIT, $0-56
	VBROADCASTSD alpha+0(FP), V0
	MOVQ         x_base+8(FP), SI
	MOVQ         x_len+16(FP), CX
	MOVQ         y_base+32(FP), DI
	XORL         AX, AX
	EACH(AXPY)
	VZEROUPPER
	RET

#define SCALE(load, store, keep) \
	load((SI)(AX*1), V1); \
	VMULPD V0, V1, V1; \
	store(V1, (SI)(AX*1))

// func scaleAVX2(alpha float64, x []float64)
TEXT ·scaleAVX2(SB), NOSPLIT, $0-32
	VBROADCASTSD alpha+0(FP), V0
	MOVQ         x_base+8(FP), SI
	MOVQ         x_len+16(FP), CX
	XORL         AX, AX
	EACH(SCALE)
	VZEROUPPER
	RET

#define ROTATE(load, store, keep) \
	load((SI)(AX*1), V2); \
	load((DI)(AX*1), V3); \
	VMULPD       V1, V3, V4; \
	VMULPD       V1, V2, V5; \
	VFMSUB231PD  V0, V2, V4; /* c·x − s·y */ \
	VFMADD231PD  V0, V3, V5; /* c·y + s·x */ \
	store(V4, (SI)(AX*1)); \
	store(V5, (DI)(AX*1))

// func rotateAVX2(x, y []float64, c, s float64)
TEXT ·rotateAVX2(SB), NOSPLIT, $0-64
	MOVQ         x_base+0(FP), SI
	MOVQ         x_len+8(FP), CX
	MOVQ         y_base+24(FP), DI
	VBROADCASTSD c+48(FP), V0
	VBROADCASTSD s+56(FP), V1
	XORL         AX, AX
	EACH(ROTATE)
	VZEROUPPER
	RET

#define QUOTIENT(load, store, keep) \
	load((SI)(AX*1), V4); \
	load((BX)(AX*1), V5); \
	VSUBPD      V2, V5, V5; \
	VSUBPD      V3, V5, V5; \
	VDIVPD      V5, V4, V5; \
	keep(V5); /* a lane past the end may hold 0/0 */ \
	store(V5, (DI)(AX*1)); \
	VFMADD231PD V5, V4, V0; \
	VFMADD231PD V5, V5, V1

// func quotientsAVX2(q, x, poles []float64, origin, offset float64) (value, slope float64)
TEXT ·quotientsAVX2(SB), NOSPLIT, $0-104
	MOVQ         q_base+0(FP), DI
	MOVQ         x_base+24(FP), SI
	MOVQ         x_len+32(FP), CX
	MOVQ         poles_base+48(FP), BX
	VBROADCASTSD origin+72(FP), V2
	VBROADCASTSD offset+80(FP), V3
	XORL         AX, AX
	ZERO(V0)
	ZERO(V1)
	EACH(QUOTIENT)
	SUM(V0, Y0, X0)
	SUM(V1, Y1, X1)
	VZEROUPPER
	MOVSD        X0, value+88(FP)
	MOVSD        X1, slope+96(FP)
	RET
