//go:build !amd64 || purego

package blocked

func (t *table) variants() (finding, marking variant) { panic(noKernel) }

func entriesForC(*Entries) {}

func addBytes(*Direct, *byte, int) uint8        { panic(noKernel) }
func containsBytes(*Direct, *byte, int) uint8   { panic(noKernel) }
func testAndAddBytes(*Direct, *byte, int) uint8 { panic(noKernel) }
func addInteger(*Direct, uint64) uint8          { panic(noKernel) }
func containsInteger(*Direct, uint64) uint8     { panic(noKernel) }
func testAndAddInteger(*Direct, uint64) uint8   { panic(noKernel) }
func addHash(*Direct, *uint64) uint8            { panic(noKernel) }
func containsHash(*Direct, *uint64) uint8       { panic(noKernel) }
func testAndAddHash(*Direct, *uint64) uint8     { panic(noKernel) }
