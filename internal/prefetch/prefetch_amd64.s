//go:build !purego

#include "textflag.h"

// func lines(base unsafe.Pointer, offsets []uint64)
TEXT ·lines(SB), NOSPLIT, $0-32
	MOVQ  base+0(FP), AX
	MOVQ  offsets_base+8(FP), SI
	MOVQ  offsets_len+16(FP), CX
	TESTQ CX, CX
	JZ    done

next:
	MOVQ       (SI), DX
	PREFETCHT0 (AX)(DX*1)
	ADDQ       $8, SI
	DECQ       CX
	JNZ        next

done:
	RET
