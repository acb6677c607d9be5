// Command list prints the kernels that this CPU can run, for the Makefile.
package main

import (
	"fmt"

	"github.com/ohbf/ohbf/internal/kernel"
)

func main() {
	for level := range kernel.Best + 1 {
		if level == kernel.Portable || level.String() != (level-1).String() {
			fmt.Println(level)
		}
	}
}
