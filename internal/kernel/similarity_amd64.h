// CONSTANT fills a register with one of decayConstants.
#define CONSTANT(i, v) VBROADCASTSD ·decayConstants+(8*(i))(SB), v

// HORNER takes the polynomial in Z2 one step further, with Z0 as its variable.
#define HORNER(i) CONSTANT(i, Z3); VFMADD213PD Z3, Z0, Z2

// EXP replaces Z0 by exp(−Z0), as 2ⁿ·exp(r) for a whole n and a small r. Given NaN, the
// minimum and the maximum return the operand that is written first.
#define EXP \
	VMINPD       Z9, Z0, Z0; \
	VMOVAPD      Z10, Z1; \
	VFNMADD231PD Z11, Z0, Z1; /* its low bits hold n */ \
	VSUBPD       Z10, Z1, Z2; \
	VFNMSUB231PD Z12, Z2, Z0; \
	VFNMADD231PD Z13, Z2, Z0; /* r */ \
	CONSTANT(5, Z2); \
	HORNER(6); HORNER(7); HORNER(8); HORNER(9); HORNER(10); HORNER(11); \
	HORNER(12); HORNER(13); HORNER(14); HORNER(15); HORNER(16); HORNER(17); \
	VPSLLQ       $52, Z1, Z1; \
	VPADDQ       Z1, Z2, Z0

#define DECAY(load, store, keep) \
	load((SI)(AX*1), Z0); \
	VMAXPD  Z0, Z8, Z0; \
	TESTB   DX, DX; \
	JZ      2(PC); \
	VSQRTPD Z0, Z0; \
	EXP; \
	store(Z0, (SI)(AX*1))

// func decayAVX2(x []float64, root bool)
TEXT ·decayAVX2(SB), NOSPLIT, $0-25
	MOVQ    x_base+0(FP), SI
	MOVQ    x_len+8(FP), CX
	MOVBLZX root+24(FP), DX
	XORL    AX, AX
	ZERO(Z8)
	CONSTANT(0, Z9)
	CONSTANT(1, Z10)
	CONSTANT(2, Z11)
	CONSTANT(3, Z12)
	CONSTANT(4, Z13)
	EACH(DECAY)
	VZEROUPPER
	RET

// GAP adds the absolute differences between Z8 and one vector of the panel to a sum.
#define GAP(offset, sum) VSUBPD (offset)(BX), Z8, Z10; AND(Z9, Z10); VADDPD Z10, sum, sum
#define START(offset, sum) ZERO(sum)
#define SAVE(offset, sum) VMOVUPD sum, (offset)(DI)

// func manhattanAVX2(sums *[32]float64, x, panel []float64)
TEXT ·manhattanAVX2(SB), NOSPLIT, $0-56
	MOVQ  sums+0(FP), DI
	MOVQ  x_base+8(FP), SI
	MOVQ  x_len+16(FP), CX
	MOVQ  panel_base+32(FP), BX
	CONSTANT(18, Z9)
	PANEL(START)
	TESTQ CX, CX
	JZ    done

next:
	VBROADCASTSD (SI), Z8
	PANEL(GAP)
	ADDQ         $8, SI
	ADDQ         $(8*const_Panel), BX
	DECQ         CX
	JNZ          next

done:
	PANEL(SAVE)
	VZEROUPPER
	RET
