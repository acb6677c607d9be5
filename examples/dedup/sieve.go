package main

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"log"
	"math"
	"os"
	"slices"
	"sync"

	"github.com/ohbf/ohbf/examples/internal/lines"
	"github.com/ohbf/ohbf/ohbf"
)

// sieve writes out the lines that its filter has not seen.
type sieve struct {
	mutex  sync.Mutex // held from a batch's test-and-add to the end of its write
	filter *ohbf.Filter
	out    io.Writer
	failed error // from a write: the filter now holds lines that nobody got
	meter  meter
	warned bool

	seen []bool // reused between batches
	text []byte
}

func (s *sieve) copyFiles(paths []string) error {
	if len(paths) == 0 {
		paths = []string{"-"}
	}
	for _, path := range paths {
		if ok, err := s.copyFile(path); !ok {
			return err
		}
	}
	return nil
}

// copyFile reports whether to go on. Its error is the input's; stop has the output's.
func (s *sieve) copyFile(path string) (ok bool, err error) {
	file := os.Stdin
	if path != "-" {
		if file, err = os.Open(path); err != nil {
			return false, err
		}
		defer file.Close()
	}
	in := bufio.NewReaderSize(file, 256<<10)
	var batch [][]byte
	for err == nil {
		// Wait for one line, of any length, and take what came with it. A file gives
		// large batches, and a slow pipe is never kept waiting for one.
		var first []byte
		if first, err = in.ReadBytes('\n'); err != nil && !errors.Is(err, io.EOF) {
			return false, err
		}
		rest, _ := in.Peek(in.Buffered())
		rest = rest[:bytes.LastIndexByte(rest, '\n')+1]
		batch = append(batch[:0], lines.Key(first))
		for line := range bytes.Lines(rest) {
			batch = append(batch, lines.Key(line))
		}
		if !s.pass(slices.DeleteFunc(batch, func(key []byte) bool { return len(key) == 0 })) {
			return false, nil
		}
		_, _ = in.Discard(len(rest)) // cannot fail: they are buffered
	}
	return true, nil
}

// pass writes the batch's new lines, and reports whether that worked.
func (s *sieve) pass(batch [][]byte) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.seen = slices.Grow(s.seen[:0], len(batch))[:len(batch)]
	before := s.filter.Len()
	s.filter.TestAndAddMany(ohbf.ByteKeys(batch), s.seen)
	s.text = s.text[:0]
	for i, key := range batch {
		if !s.seen[i] {
			s.text = append(append(s.text, key...), '\n')
		}
	}
	if len(s.text) > 0 {
		_, s.failed = s.out.Write(s.text)
	}
	s.meter.count(uint64(len(batch)), s.filter.Len()-before)
	if !s.warned && overfull(s.filter) {
		s.warned = true
		s.meter.end()
		log.Printf("warning: the filter is overfull, and drops %.2g of new lines, rising; "+
			"start a new one with a larger -capacity", s.filter.CurrentFPRate())
	}
	return s.failed == nil
}

// stop waits for the batch in hand, lets no other start, and returns any write error.
func (s *sieve) stop() error {
	s.mutex.Lock()
	s.meter.end()
	return s.failed
}

// overfull needs no capacity, which a saved filter does not record. At capacity
// about half of the bits are set, for a rate of at most 1.5/2^k.
func overfull(f *ohbf.Filter) bool {
	return f.ExpectedFPRate() > math.Ldexp(1.5, -len(f.Sizes()))
}
