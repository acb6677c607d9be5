//go:build !purego

#include "textflag.h"

// func holds(p unsafe.Pointer) bool
TEXT ·holds(SB), NOSPLIT, $0-9
	MOVD p+0(FP), R0
	LDP  (g), (R1, R2)
	SUB  R1, R0
	SUB  R1, R2
	CMP  R2, R0
	CSET LO, R0
	MOVB R0, ret+8(FP)
	RET
