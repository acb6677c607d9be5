//go:build !amd64 || purego

package partitioned

import (
	"github.com/ohbf/ohbf/internal/bitarray"
	"github.com/ohbf/ohbf/internal/kernel"
)

// vectorTable takes no hash here, so its other methods are never called.
type vectorTable struct{}

func newVectorTable([]partition, kernel.Level) vectorTable { return vectorTable{} }

func (*vectorTable) take([]uint64) bool                           { return false }
func (*vectorTable) add(bitarray.Words, []uint64)                 {}
func (*vectorTable) addAtomic(bitarray.Words, []uint64)           {}
func (*vectorTable) contains(bitarray.Words, []uint64, bool) bool { return false }
func (*vectorTable) testAndAdd(bitarray.Words, []uint64) bool     { return false }
