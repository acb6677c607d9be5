//go:build ohbf_proved

#include "go_asm.h"
#include "textflag.h"

// Go's code keeps none of the registers that C expects back. It also saves each frame pointer
// below the stack pointer, where a signal's frame may overwrite it, but it never uses one. The call
// is indirect so that the linker does not count this frame against its limit on the stack.
TEXT trampoline<>(SB), NOSPLIT|NOFRAME, $0
	SUB   $176, RSP
	STP   (R19, R20), 16(RSP)
	STP   (R21, R22), 32(RSP)
	STP   (R23, R24), 48(RSP)
	STP   (R25, R26), 64(RSP)
	STP   (R27, g), 80(RSP)
	STP   (R29, R30), 96(RSP)
	FSTPD (F8, F9), 112(RSP)
	FSTPD (F10, F11), 128(RSP)
	FSTPD (F12, F13), 144(RSP)
	FSTPD (F14, F15), 160(RSP)
	MOVD  RSP, R1
	MOVD  R1, Call_Stack(R0)
	MOVD  R0, 8(RSP)
	MOVD  $·serve(SB), R1
	BL    (R1)
	B     resume<>(SB)

TEXT resume<>(SB), NOSPLIT|NOFRAME, $0
	LDP   16(RSP), (R19, R20)
	LDP   32(RSP), (R21, R22)
	LDP   48(RSP), (R23, R24)
	LDP   64(RSP), (R25, R26)
	LDP   80(RSP), (R27, g)
	LDP   96(RSP), (R29, R30)
	FLDPD 112(RSP), (F8, F9)
	FLDPD 128(RSP), (F10, F11)
	FLDPD 144(RSP), (F12, F13)
	FLDPD 160(RSP), (F14, F15)
	ADD   $176, RSP
	RET

TEXT ·Entries(SB), NOSPLIT, $0-16
	MOVD $trampoline<>(SB), R0
	MOVD R0, call+0(FP)
	MOVD $resume<>(SB), R0
	MOVD R0, resume+8(FP)
	RET
