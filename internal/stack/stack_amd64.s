//go:build !purego

#include "textflag.h"

// func holds(p unsafe.Pointer) bool
TEXT ·holds(SB), NOSPLIT, $0-9
	MOVQ  (TLS), CX
	MOVQ  p+0(FP), AX
	MOVQ  8(CX), DX
	SUBQ  0(CX), AX
	SUBQ  0(CX), DX
	CMPQ  AX, DX
	SETCS ret+8(FP)
	RET
