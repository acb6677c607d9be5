package main

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"log"
	"math/rand/v2"
	"os"
	"slices"
)

const randomWidth = 16

// keys holds the same keys in two forms: end to end in one buffer, and as a list.
type keys struct {
	data    []byte
	width   int      // the length of every key, or 0 if they differ
	offsets []uint32 // if they differ, key i is from offsets[i] up to offsets[i+1]
	list    [][]byte
}

func (k *keys) len() int { return len(k.list) }

// at reads key i from the buffer.
func (k *keys) at(i int) []byte {
	if k.width > 0 {
		return k.data[i*k.width:][:k.width]
	}
	return k.data[k.offsets[i]:k.offsets[i+1]]
}

func (k *keys) slice(start, end int) *keys {
	if k.width > 0 {
		return &keys{data: k.data[start*k.width : end*k.width], width: k.width, list: k.list[start:end]}
	}
	return &keys{data: k.data, offsets: k.offsets[start : end+1], list: k.list[start:end]}
}

// A source gives the keys numbered from start up to end, which are valid until its next call.
type source func(start, end int) *keys

// randomKeys makes up to limit keys at a time, from a generator seeded by the first one's number.
func randomKeys(limit int) source {
	k := &keys{data: make([]byte, limit*randomWidth), width: randomWidth, list: make([][]byte, limit)}
	for i := range k.list {
		k.list[i] = k.at(i)
	}
	return func(start, end int) *keys {
		random := rand.NewPCG(uint64(start), 0)
		for i := 0; i < (end-start)*randomWidth; i += 8 {
			binary.LittleEndian.PutUint64(k.data[i:], random.Uint64())
		}
		return k.slice(0, end-start)
	}
}

// textKeys reads the first n lines of a file.
func textKeys(path string, n int) source {
	text := must(os.ReadFile(path))
	k := &keys{data: text[:0], offsets: make([]uint32, 1, n+1), list: make([][]byte, n)}
	for i := range k.list {
		line, rest, found := bytes.Cut(text, []byte("\n"))
		if !found {
			log.Fatalf("%s has fewer than %d lines", path, n)
		}
		k.data, text = append(k.data, line...), rest
		k.offsets = append(k.offsets, uint32(len(k.data)))
		k.list[i] = k.at(i)
	}
	if width := len(k.list[0]); !slices.ContainsFunc(k.list, func(key []byte) bool { return len(key) != width }) {
		k.width = width
	}
	return func(start, end int) *keys {
		// Read the keys once, so that the side that goes first does not fetch them for the other.
		_ = crc32.ChecksumIEEE(k.data[k.offsets[start]:k.offsets[end]])
		return k.slice(start, end)
	}
}
