//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// FILL repeats four bytes across a register, given by its two names.
#define FILL(bytes, x, y) MOVL bytes, AX; VMOVD AX, x; VPBROADCASTD x, y

// func fieldsAVX2(values []float64, text []byte, point, separator byte) (count, n int)
// Only a field's length is needed to start on the next, so the processor works on
// several at once.
//
//	SI, R8   the field, and the last place for one
//	DI, R9   the values, and their count
//	R10      1 after a minus sign, and otherwise 0
//	R11      the places after the point
TEXT ·fieldsAVX2(SB), NOSPLIT, $0-72
	MOVQ         values_base+0(FP), DI
	MOVQ         text_base+24(FP), SI
	MOVQ         text_len+32(FP), R8
	LEAQ         -const_window(SI)(R8*1), R8
	XORL         R9, R9
	LEAQ         ·ramp(SB), R12
	LEAQ         ·skip(SB), R13
	MOVBLZX      point+48(FP), AX
	VMOVD        AX, X5
	VPBROADCASTB X5, Y5
	MOVBLZX      separator+49(FP), AX
	VMOVD        AX, X6
	VPBROADCASTB X6, Y6
	FILL($0x30303030, X7, Y7)   // the digit 0
	FILL($0x09090909, X8, Y8)
	FILL($0x70707070, X9, Y9)
	FILL($0x10101010, X10, Y10)
	FILL($0x010a010a, X11, Y11) // the weights of single digits,
	FILL($0x00010064, X12, Y12) // of pairs,
	FILL($0x00012710, X13, Y13) // and of fours

field:
	CMPQ R9, values_len+8(FP)
	JEQ  done
	CMPQ SI, R8
	JGT  done

	// Check the field, with masks that have a bit for each byte.
	VMOVDQU   (SI), Y0
	VPCMPEQB  Y6, Y0, Y1
	VPMOVMSKB Y1, AX
	TESTL     AX, AX
	JZ        done
	TZCNTL    AX, R14      // the length; as BSF where there is no TZCNT
	LEAL      -1(AX), BX
	NOTL      AX
	ANDL      AX, BX       // the field
	VPCMPEQB  Y5, Y0, Y1
	VPMOVMSKB Y1, DX
	ANDL      BX, DX       // its points
	VPSUBB    Y7, Y0, Y0
	VPMINUB   Y8, Y0, Y1
	VPCMPEQB  Y0, Y1, Y1
	VPMOVMSKB Y1, AX
	ANDL      BX, AX       // its digits
	JZ        done
	XORL      R10, R10
	CMPB      (SI), $0x2d
	SETEQ     R10
	ORL       DX, AX
	ORL       R10, AX
	CMPL      AX, BX
	JNE       done         // it holds something else
	LEAL      -1(DX), AX
	TESTL     AX, DX
	JNZ       done         // or two points

	TZCNTL  DX, AX
	LEAQ    -1(R14), R11
	SUBQ    AX, R11
	MOVL    $const_window, AX // where to look into skip
	TESTL   DX, DX
	CMOVQNE R11, AX
	CMOVQEQ DX, R11
	CMPQ    R11, $22
	JGT     done              // its power of ten is not exact

	// Bring the digits together at the vector's end. A shuffle reaches over 16 bytes,
	// and gives 0 for a negative place.
	VMOVDQU        (R12)(R14*1), Y0
	VPADDB         (R13)(AX*1), Y0, Y0
	VPADDUSB       Y9, Y0, Y1
	VPSUBB         Y10, Y0, Y2
	VBROADCASTI128 (SI), Y3
	VBROADCASTI128 16(SI), Y4
	VPSHUFB        Y1, Y3, Y1
	VPSHUFB        Y2, Y4, Y2
	VPOR           Y1, Y2, Y0
	VPSUBUSB       Y7, Y0, Y0           // the minus sign becomes 0 too

	// Combine them in eights, and those in DX.
	VPMADDUBSW   Y11, Y0, Y0
	VPMADDWD     Y12, Y0, Y0
	VPACKUSDW    Y0, Y0, Y0
	VPMADDWD     Y13, Y0, Y0
	VEXTRACTI128 $1, Y0, X1
	VMOVQ        X0, DX
	VMOVQ        X1, AX
	ROLQ         $32, DX
	CMPQ         DX, $1000
	JCC          done                // it has over 19 significant digits
	MOVL         AX, BX
	SHRQ         $32, AX
	IMUL3Q       $100000000, DX, DX
	ADDQ         BX, DX
	IMUL3Q       $100000000, DX, DX
	ADDQ         AX, DX

	MOVQ       $1000000000000000, AX
	CMPQ       DX, AX
	JCC        long
	LEAQ       ·exactTens(SB), AX
	VCVTSI2SDQ DX, X7, X0
	VDIVSD     (AX)(R11*8), X0, X0

store:
	SHLQ   $63, R10
	VMOVQ  R10, X1
	VPOR   X1, X0, X0
	VMOVSD X0, (DI)(R9*8)
	INCQ   R9
	LEAQ   1(SI)(R14*1), SI
	JMP    field

long: // the steps of divide
	LEAQ       ·fives(SB), AX
	MOVQ       (AX)(R11*8), BX
	NEGQ       R11
	BSRQ       BX, CX
	SUBQ       CX, R11
	NOTL       CX
	SHLQ       CX, BX
	BSRQ       DX, CX
	LEAQ       (1023-62)(R11)(CX*1), R11
	NOTL       CX
	SHLQ       CX, DX
	MOVQ       DX, AX
	SHRQ       $2, DX
	SHLQ       $62, AX
	DIVQ       BX
	TESTQ      DX, DX
	SETNE      DX
	ORB        DX, AX
	SHLQ       $52, R11
	VMOVQ      R11, X1
	VCVTSI2SDQ AX, X7, X0
	VMULSD     X1, X0, X0
	JMP        store

done:
	SUBQ text_base+24(FP), SI
	MOVQ R9, count+56(FP)
	MOVQ SI, n+64(FP)
	VZEROUPPER
	RET
