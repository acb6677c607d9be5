// Ohbf builds Bloom filters from lines of text, and checks or deduplicates lines with them.
package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/ohbf/ohbf/ohbf"
)

func main() {
	root := &cobra.Command{Use: "ohbf", Short: "Bloom filters for the shell", Version: ohbf.Version}
	root.InitDefaultCompletionCmd("completion")
	if root.Execute() != nil {
		os.Exit(2)
	}
}
