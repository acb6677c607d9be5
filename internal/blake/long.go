package blake

import (
	"encoding"
	"encoding/binary"
	"hash"
	"sync"

	"golang.org/x/crypto/blake2b"
)

// stream is an x/crypto hash, with the memory that one call needs.
type stream struct {
	hash    hash.Hash
	restore encoding.BinaryUnmarshaler // the same hash
	// Whatever is passed to an interface escapes to the heap. So the caller's
	// key goes through this buffer, and can stay on its stack.
	buffer [8 * blockSize]byte
}

// streams serves every hasher. x/crypto fixes a hash's size and key when it
// allocates it, so each call loads its hasher's state into the hash instead.
var streams = sync.Pool{New: func() any {
	digest, _ := blake2b.New512(nil) // only a key can be refused
	return &stream{hash: digest, restore: digest.(encoding.BinaryUnmarshaler)}
}}

// hashRestByLibrary is hashRest through x/crypto. The rest is not empty.
func hashRestByLibrary(dst, state *[8]uint64, count uint64, rest []byte) {
	s := streams.Get().(*stream)
	if err := s.restore.UnmarshalBinary(appendState(s.buffer[:0], state, count)); err != nil {
		panic(err)
	}
	for len(rest) > 0 {
		n := copy(s.buffer[:], rest)
		s.hash.Write(s.buffer[:n])
		rest = rest[n:]
	}
	digest := s.hash.Sum(s.buffer[:0])
	for j := range dst {
		dst[j] = binary.LittleEndian.Uint64(digest[8*j:])
	}
	streams.Put(s)
}

// appendState appends a state in the form that x/crypto marshals,
// which Go's hashes keep readable from one version to the next.
func appendState(b []byte, state *[8]uint64, count uint64) []byte {
	b = append(b, "b2b"...)
	for _, word := range state {
		b = binary.BigEndian.AppendUint64(b, word)
	}
	b = binary.BigEndian.AppendUint64(b, count)
	b = binary.BigEndian.AppendUint64(b, 0) // the high half of the count
	b = append(b, MaxSize)                  // how many bytes Sum returns
	return append(b[:len(b)+blockSize], 0)  // a pending block, with no bytes in use
}
