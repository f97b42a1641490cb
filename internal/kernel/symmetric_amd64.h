// Rows are taken in pairs, SI and DI. AX is the column.
//
//	R8 to R11  the vectors V, W, U and P
//	Z0, Z1     each row's product with U
//	Z2 to Z4   the elements of V, W and U for the first row, broadcast
//	Z5 to Z7   the same for the second row

// UPDATE updates one vector of each row, and leaves them in Z11 and Z12.
#define UPDATE \
	VMOVUPD      (R8)(AX*8), Z8; \
	VMOVUPD      (R9)(AX*8), Z9; \
	VMOVUPD      (R10)(AX*8), Z10; \
	VMOVUPD      (SI)(AX*8), Z11; \
	VMOVUPD      (DI)(AX*8), Z12; \
	VFNMADD231PD Z9, Z2, Z11; \
	VFNMADD231PD Z9, Z5, Z12; \
	VFNMADD231PD Z8, Z3, Z11; \
	VFNMADD231PD Z8, Z6, Z12; \
	VMOVUPD      Z11, (SI)(AX*8); \
	VMOVUPD      Z12, (DI)(AX*8); \
	VFMADD231PD  Z10, Z11, Z0; \
	VFMADD231PD  Z10, Z12, Z1

// func symmetricRowsAVX2(s *Symmetric, first int)
TEXT ·symmetricRowsAVX2(SB), NOSPLIT, $0-16
	MOVQ  s+0(FP), DX
	MOVQ  Symmetric_V(DX), R8
	MOVQ  Symmetric_W(DX), R9
	MOVQ  Symmetric_U(DX), R10
	MOVQ  Symmetric_P(DX), R11
	MOVQ  (Symmetric_P+8)(DX), CX       // its length
	MOVQ  ROWSTEP_OF(Symmetric_A, DX), R12
	SHLQ  $3, R12
	MOVQ  first+8(FP), BX               // the row
	LEAQ  const_Line(BX), R13           // the end of the diagonal block
	MOVQ  BX, SI
	IMULQ R12, SI
	ADDQ  DATA_OF(Symmetric_A, DX), SI

pair:
	LEAQ         (SI)(R12*1), DI
	VBROADCASTSD (R8)(BX*8), Z2
	VBROADCASTSD (R9)(BX*8), Z3
	VBROADCASTSD (R10)(BX*8), Z4
	VBROADCASTSD 8(R8)(BX*8), Z5
	VBROADCASTSD 8(R9)(BX*8), Z6
	VBROADCASTSD 8(R10)(BX*8), Z7
	ZERO(Z0)
	ZERO(Z1)
	LEAQ         -const_Line(R13), AX

diagonal:
	UPDATE
	ADDQ $LANES, AX
	CMPQ AX, R13
	JLT  diagonal
	JMP  more

mirrored: // right of the diagonal block, each element also stands for one below it
	UPDATE
	VFMADD213PD (R11)(AX*8), Z4, Z11
	VFMADD231PD Z12, Z7, Z11
	VMOVUPD     Z11, (R11)(AX*8)
	ADDQ        $LANES, AX

more:
	CMPQ AX, CX
	JLT  mirrored

	FOLD(VADDPD, Z0, Y0)
	FOLD(VADDPD, Z1, Y1)
	VHADDPD      Y1, Y0, Y0
	VEXTRACTF128 $1, Y0, X1
	VADDPD       X1, X0, X0
	VADDPD       (R11)(BX*8), X0, X0
	VMOVUPD      X0, (R11)(BX*8)
	LEAQ         (SI)(R12*2), SI
	ADDQ         $2, BX
	CMPQ         BX, R13
	JLT          pair
	VZEROUPPER
	RET
