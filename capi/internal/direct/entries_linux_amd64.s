//go:build ohbf_proved

#include "go_asm.h"
#include "textflag.h"

// Go's code keeps none of the registers that C expects back.
TEXT trampoline<>(SB), NOSPLIT|NOFRAME, $0
	LEAQ -56(SP), SP
	MOVQ BX, 8(SP)
	MOVQ BP, 16(SP)
	MOVQ R12, 24(SP)
	MOVQ R13, 32(SP)
	MOVQ R14, 40(SP)
	MOVQ R15, 48(SP)
	MOVQ SP, Call_Stack(DI)
	MOVQ DI, 0(SP)
	CALL ·serve(SB)
	JMP  resume<>(SB)

TEXT resume<>(SB), NOSPLIT|NOFRAME, $0
	MOVQ 8(SP), BX
	MOVQ 16(SP), BP
	MOVQ 24(SP), R12
	MOVQ 32(SP), R13
	MOVQ 40(SP), R14
	MOVQ 48(SP), R15
	LEAQ 56(SP), SP
	RET

TEXT ·Entries(SB), NOSPLIT, $0-16
	LEAQ trampoline<>(SB), AX
	MOVQ AX, call+0(FP)
	LEAQ resume<>(SB), AX
	MOVQ AX, resume+8(FP)
	RET
