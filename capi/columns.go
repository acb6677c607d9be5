package main

import (
	"github.com/ohbf/ohbf/internal/keys"
)

// The limits on the columns within one batch. They also end a description that contains itself.
const (
	deepestColumn = 32
	mostColumns   = 1 << 16
)

// columnReader checks the caller's description of a column, and of those within it.
type columnReader struct{ columns int }

func (r *columnReader) read(k ohbf_keys, depth int) keys.Column {
	reading := cutReading(&k)
	column := r.readKind(k, depth)
	column.ReadAs(reading)
	return column
}

func (r *columnReader) readKind(k ohbf_keys, depth int) keys.Column {
	if r.columns++; r.columns > 1+mostColumns { // the first is the batch itself
		refuse("a batch has at most %d columns", mostColumns)
	}
	if depth > deepestColumn {
		refuse("columns lie at most %d deep within each other", deepestColumn)
	}
	checkCount(k)
	switch k.kind {
	case OHBF_KEYS_SLICES:
		spans, _ := checkedSpans(k)
		return keys.SpanColumn(spans)
	case OHBF_KEYS_PADDED:
		return keys.PaddedColumn(rows[byte](k), int(k.width))
	case OHBF_KEYS_SEPARATED:
		refuse("separated keys cannot be a column or a dictionary; give their offsets")
	case OHBF_KEYS_INSTANTS:
		return must(keys.InstantColumn(array[uint64](k.data, k.count, "keys->data"), uint64(k.width)))
	case OHBF_KEYS_DATES:
		return keys.DateColumn(array[uint32](k.data, k.count, "keys->data"))
	case OHBF_KEYS_DECIMALS:
		return must(keys.DecimalColumn(rows[byte](k), int(k.width), int(int32(k.separator))))
	case OHBF_KEYS_VIEWS:
		return views(k)
	case OHBF_KEYS_INDEXED:
		dictionary := r.read(*one[ohbf_keys](k.data, "keys->data"), depth+1)
		return must(keys.IndexedColumn(dictionary, array[uint32](k.offsets, k.count, "keys->offsets")))
	case OHBF_KEYS_ROWS:
		var members []keys.Column
		for _, member := range array[ohbf_keys](k.data, k.width, "keys->data") {
			members = append(members, r.read(member, depth+1))
		}
		return must(keys.RowColumn(int(k.count), members))
	}
	return must(keys.AsColumn(plainBatch(k)))
}

func views(k ohbf_keys) keys.Column {
	var buffers [][]byte
	for _, buffer := range array[ohbf_slice](k.offsets, k.width, "keys->offsets") {
		buffers = append(buffers, array[byte](buffer.data, buffer.len, "a buffer's data"))
	}
	k.width = keys.ViewSize
	return must(keys.ViewColumn(rows[byte](k), buffers))
}
