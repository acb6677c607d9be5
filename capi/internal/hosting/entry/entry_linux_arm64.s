#include "textflag.h"

TEXT ohbf_runtime_entry(SB), NOSPLIT|NOFRAME, $0
	MOVD $0, R0                           // argc
	MOVD $ohbfc_runtime_arguments(SB), R1 // argv
	MOVD (R1), R2
	CBZ  R2, unprepared
	JMP  _rt0_arm64_linux_lib(SB)

unprepared:
	RET
