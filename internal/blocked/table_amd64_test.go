//go:build !purego

package blocked

import (
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"

	"github.com/ohbf/ohbf/internal/kernel"
	"github.com/ohbf/ohbf/internal/shape"
)

func TestEveryChosenShapeHasVectorKernels(t *testing.T) {
	for _, sizes := range shape.BlockSizes {
		for _, level := range []kernel.Level{kernel.AVX2, kernel.AVX512, kernel.IFMA} {
			table := newTable(NewTables(sizes), level)
			require.NotNil(t, table, "%v on %v", sizes, level)
			require.Zero(t, uintptr(unsafe.Pointer(table))%64)
		}
	}
}
