package keys

import (
	"math"
	"slices"

	"github.com/ohbf/ohbf/internal/errs"
)

// These check the description of a column. The C header says what each one means.

// The limits on columns.
const (
	MaxScale  = 1000           // of a decimal, either way
	MaxMember = math.MaxUint32 // the bytes in one member of a row
)

// InstantColumn describes signed numbers of ticks since 1970.
func InstantColumn(ticks []uint64, perSecond uint64) (Column, error) {
	if !slices.Contains([]uint64{1, 1e3, 1e6, 1e9}, perSecond) {
		return Column{}, errs.Invalid("a second has 1, 1000, 10^6 or 10^9 ticks, not %d", perSecond)
	}
	return instantColumn(ticks, int(perSecond)), nil
}

// DecimalColumn describes signed integers of width bytes, each divided by 10^scale.
func DecimalColumn(data []byte, width, scale int) (Column, error) {
	if !slices.Contains([]int{4, 8, 16, 32}, width) {
		return Column{}, errs.Invalid("a decimal has 4, 8, 16 or 32 bytes, not %d", width)
	}
	if scale < -MaxScale || scale > MaxScale {
		return Column{}, errs.Invalid("a decimal's scale is from -%d to %[1]d, not %d", MaxScale, scale)
	}
	return decimalColumn(data, width, scale), nil
}

// ViewColumn describes Arrow's views of strings in buffers.
func ViewColumn(views []byte, buffers [][]byte) (Column, error) {
	var longest uint32
	for i := range len(views) / ViewSize {
		length, buffer, offset := ReadView((*[ViewSize]byte)(views[i*ViewSize:]))
		if longest = max(longest, length); length <= MaxInline {
			continue
		}
		if uint64(buffer) >= uint64(len(buffers)) || uint64(offset)+uint64(length) > uint64(len(buffers[buffer])) {
			return Column{}, errs.Invalid("view %d is out of bounds: it has %d bytes at offset %d of buffer %d", i, length, offset, buffer)
		}
	}
	return viewColumn(views, buffers, int(longest)), nil
}

// IndexedColumn describes the keys of a dictionary at the given indices.
func IndexedColumn(dictionary Column, indices []uint32) (Column, error) {
	for i, index := range indices {
		if uint64(index) >= uint64(dictionary.N) {
			return Column{}, errs.Invalid("index %d is %d, and the dictionary has %d keys", i, index, dictionary.N)
		}
	}
	return indexedColumn(dictionary, indices), nil
}

// RowColumn describes the rows of columns that have n keys each.
func RowColumn(n int, members []Column) (Column, error) {
	var room uint64
	for i := range members {
		if members[i].N != n {
			return Column{}, errs.Invalid("column %d has %d keys, and there are %d rows", i, members[i].N, n)
		}
		if err := CheckMember(members[i].Longest); err != nil {
			return Column{}, err
		}
		room += uint64(members[i].Room())
	}
	if room > math.MaxInt/2 {
		return Column{}, errs.Invalid("a row may have %d bytes, which is more than this process can address", room)
	}
	return rowColumn(n, members), nil
}

// CheckMember refuses a key that is too long to be a member of a row.
func CheckMember(length int) error {
	if uint64(length) > MaxMember {
		return errs.Invalid("a member of a row has %d bytes; the limit is %d", length, uint64(MaxMember))
	}
	return nil
}

// AsColumn describes a batch as a column.
func AsColumn(batch Batch) (Column, error) {
	if batch.Kind == Hashes {
		return Column{}, errs.Invalid("a column holds keys, not hashes")
	}
	return ColumnOf(batch), nil
}
