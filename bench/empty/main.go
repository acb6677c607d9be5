// Command empty is a C library whose one export does nothing: the price of
// calling Go from C, which no binding can go below.
package main

// #include <stddef.h>
import "C"

import "unsafe"

//export empty
func empty(f, key unsafe.Pointer, n C.size_t) C.int { return 0 }

func main() {}
