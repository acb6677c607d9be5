// Command list prints the kernels that this CPU can run, for the Makefile.
package main

import (
	"fmt"

	"github.com/ohbf/ohbf/internal/kernel"
)

func main() {
	for level := range min(kernel.Best, kernel.AVX512) + 1 {
		fmt.Println(level)
	}
}
