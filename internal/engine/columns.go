package engine

import (
	"math"
	"slices"

	"github.com/ohbf/ohbf/internal/keys"
)

// These check the description of a column. The C header says what each one means.

// The limits on columns.
const (
	MaxScale  = 1000           // of a decimal, either way
	MaxMember = math.MaxUint32 // the bytes in one member of a row
)

// InstantColumn describes signed numbers of ticks since 1970.
func InstantColumn(ticks []uint64, perSecond uint64) (keys.Column, error) {
	if !slices.Contains([]uint64{1, 1e3, 1e6, 1e9}, perSecond) {
		return keys.Column{}, invalid("a second has 1, 1000, 10^6 or 10^9 ticks, not %d", perSecond)
	}
	return keys.InstantColumn(ticks, int(perSecond)), nil
}

// DecimalColumn describes signed integers of width bytes, each divided by 10^scale.
func DecimalColumn(data []byte, width, scale int) (keys.Column, error) {
	if !slices.Contains([]int{4, 8, 16, 32}, width) {
		return keys.Column{}, invalid("a decimal has 4, 8, 16 or 32 bytes, not %d", width)
	}
	if scale < -MaxScale || scale > MaxScale {
		return keys.Column{}, invalid("a decimal's scale is from -%d to %[1]d, not %d", MaxScale, scale)
	}
	return keys.DecimalColumn(data, width, scale), nil
}

// ViewColumn describes Arrow's views of strings in buffers.
func ViewColumn(views []byte, buffers [][]byte) (keys.Column, error) {
	var longest uint32
	for i := range len(views) / keys.ViewSize {
		length, buffer, offset := keys.ReadView((*[keys.ViewSize]byte)(views[i*keys.ViewSize:]))
		if longest = max(longest, length); length <= keys.MaxInline {
			continue
		}
		if uint64(buffer) >= uint64(len(buffers)) || uint64(offset)+uint64(length) > uint64(len(buffers[buffer])) {
			return keys.Column{}, invalid("view %d is out of bounds: it has %d bytes at offset %d of buffer %d", i, length, offset, buffer)
		}
	}
	return keys.ViewColumn(views, buffers, int(longest)), nil
}

// IndexedColumn describes the keys of a dictionary at the given indices.
func IndexedColumn(dictionary keys.Column, indices []uint32) (keys.Column, error) {
	for i, index := range indices {
		if uint64(index) >= uint64(dictionary.N) {
			return keys.Column{}, invalid("index %d is %d, and the dictionary has %d keys", i, index, dictionary.N)
		}
	}
	return keys.IndexedColumn(dictionary, indices), nil
}

// RowColumn describes the rows of columns that have n keys each.
func RowColumn(n int, members []keys.Column) (keys.Column, error) {
	var room uint64
	for i := range members {
		if members[i].N != n {
			return keys.Column{}, invalid("column %d has %d keys, and there are %d rows", i, members[i].N, n)
		}
		if err := CheckMember(members[i].Longest); err != nil {
			return keys.Column{}, err
		}
		room += uint64(members[i].Room())
	}
	if room > math.MaxInt/2 {
		return keys.Column{}, invalid("a row may have %d bytes, which is more than this process can address", room)
	}
	return keys.RowColumn(n, members), nil
}

// CheckMember refuses a key that is too long to be a member of a row.
func CheckMember(length int) error {
	if uint64(length) > MaxMember {
		return invalid("a member of a row has %d bytes; the limit is %d", length, uint64(MaxMember))
	}
	return nil
}

// AsColumn describes a batch as a column.
func AsColumn(batch keys.Batch) (keys.Column, error) {
	if batch.Kind == keys.Hashes {
		return keys.Column{}, invalid("a column holds keys, not hashes")
	}
	return keys.ColumnOf(batch), nil
}
