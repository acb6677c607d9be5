#include "textflag.h"

TEXT ohbf_runtime_entry(SB), NOSPLIT|NOFRAME, $0
	XORL DI, DI                          // argc
	LEAQ ohbfc_runtime_arguments(SB), SI // argv
	CMPQ (SI), $0
	JEQ  unprepared
	JMP  _rt0_amd64_linux_lib(SB)

unprepared:
	RET
