package hosting

// #include <stdint.h>
// extern uintptr_t ohbfc_runtime_arguments[];
import "C"

import _ "github.com/ohbf/ohbf/capi/internal/hosting/entry" // the linker is told to start there

// Go's linker lets package entry name a variable of C's only if some Go code does.
var _ = &C.ohbfc_runtime_arguments

// ohbfgo_greet does nothing. Calling it has the runtime adopt the calling thread.
//
//export ohbfgo_greet
func ohbfgo_greet() {}
