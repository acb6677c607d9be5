package keys

// These write the members of rows. They are the loops that a table spends its time in.

// putViews is Column.put for Arrow's views.
func putViews(dst []byte, rows, ends []int, views []byte, buffers [][]byte) {
	ends = ends[:len(rows)]
	for i, row := range rows {
		key := keyOfView((*[ViewSize]byte)(views[row*ViewSize:]), buffers)
		n, end := len(key), ends[i]+lengthSize+len(key)
		member := dst[ends[i]:end]
		ends[i] = end
		le.PutUint32(member, uint32(n))
		// Two moves that overlap cost less than a call to copy, and let cache misses overlap too.
		switch to := member[lengthSize:]; {
		case n >= 16 && n <= 32:
			*(*[16]byte)(to), *(*[16]byte)(to[n-16:]) = [16]byte(key), [16]byte(key[n-16:])
		case n >= 8 && n < 16:
			*(*[8]byte)(to), *(*[8]byte)(to[n-8:]) = [8]byte(key), [8]byte(key[n-8:])
		default:
			copy(to, key)
		}
	}
}

func keyOfView(v *[ViewSize]byte, buffers [][]byte) []byte {
	length, buffer, offset := ReadView(v)
	if length <= MaxInline {
		return v[4:][:length]
	}
	return buffers[buffer][offset:][:length]
}
