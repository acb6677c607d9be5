//go:build !amd64 || purego

package partitioned

import (
	"github.com/ohbf/ohbf/internal/bitarray"
	"github.com/ohbf/ohbf/internal/kernel"
)

// vectorTable takes no hash here, so its other methods are never called.
type vectorTable struct{ parts int }

func newVectorTable([]partition, kernel.Level) vectorTable { return vectorTable{} }

func (*vectorTable) take(int) bool                                    { return false }
func (*vectorTable) add(bitarray.Words, []uint64, int, int)           {}
func (*vectorTable) contains(bitarray.Words, []uint64, int, []bool)   {}
func (*vectorTable) locate([]uint64, *Indexes)                        {}
func (*vectorTable) testAndAdd(bitarray.Words, []uint64, int, []bool) {}
func (*vectorTable) containsOne(bitarray.Words, []uint64) bool        { return true }
func (*vectorTable) testAndAddOne(bitarray.Words, []uint64) bool      { return true }
