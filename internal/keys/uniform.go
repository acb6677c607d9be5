package keys

import "unsafe"

// A column is uniform if every key has Longest bytes. Such keys are laid end to end, with
// no list of them, which takes half the time and suits the fastest kernels.

// Uniform reports whether EncodeUniform can take the column.
func (c *Column) Uniform() bool { return c.uniform }

// EncodeUniform writes n keys from start on to room, and returns them as a batch.
func (c *Column) EncodeUniform(start, n int, room []byte) Batch {
	c.putEvery(room, c.Longest, start, n)
	return Batch{Kind: Fixed, N: n, Data: room[:n*c.Longest], Width: c.Longest}
}

// putEvery writes n keys from start on, with stride bytes from the start of one to the next.
func (c *Column) putEvery(dst []byte, stride, start, n int) {
	switch b := &c.plain; {
	case c.form == rowForm:
		for i := range c.members {
			member := &c.members[i]
			if member.plain.Kind == Integers {
				putIntegerMembers(dst, stride, member.plain.Words[start:][:n])
			} else {
				putLengths(dst, stride, n, uint32(member.Longest))
				member.putEvery(dst[lengthSize:], stride, start, n)
			}
			dst = dst[member.Room():]
		}
	case c.form == instantForm:
		putInstantsEvery(dst, stride, b.Words[start:][:n], b.Width)
	case c.form == dateForm:
		for i, days := range b.Offsets32[start:][:n] {
			putInstant(dst[i*stride:], secondsOfDate(days), 0)
		}
	case b.Kind == Integers:
		for i, word := range b.Words[start:][:n] {
			le.PutUint64(dst[i*stride:i*stride+8], word)
		}
	default:
		for i := range n {
			copy(dst[i*stride:], b.At(start+i))
		}
	}
}

func putLengths(dst []byte, stride, n int, length uint32) {
	for i := range n {
		le.PutUint32(dst[i*stride:i*stride+lengthSize], length)
	}
}

// putIntegerMembers writes each integer after its length.
func putIntegerMembers(dst []byte, stride int, words []uint64) {
	const size = lengthSize + 8
	first := unsafe.Pointer(&dst[:(len(words)-1)*stride+size][0]) // one bounds check for them all
	for i, word := range words {
		member := (*[size]byte)(unsafe.Add(first, i*stride))
		le.PutUint32(member[:], 8)
		le.PutUint64(member[lengthSize:], word)
	}
}
