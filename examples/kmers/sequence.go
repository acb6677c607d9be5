package main

import (
	"bufio"
	"errors"
	"io"
	"unicode"

	"github.com/shenwei356/bio/seq"
	"github.com/shenwei356/bio/seqio/fastx"
)

// A k-mer is a uint64, with two bits for each base.
const maxK = 32

// codes holds 1 + the two bits of each base, and 0 for other bytes.
var codes = [256]uint8{'A': 1, 'a': 1, 'C': 2, 'c': 2, 'G': 3, 'g': 3, 'T': 4, 't': 4, 'U': 4, 'u': 4}

// eachKmer passes use the canonical k-mers of FASTA or FASTQ files, in batches.
// The canonical k-mer is the lesser of a k-mer and its reverse complement.
func eachKmer(paths []string, k int, use func(batch []uint64)) error {
	batch := make([]uint64, 0, batchSize)
	mask := uint64(1)<<(2*k) - 1
	scan := func(bases []byte) {
		var forward, reverse uint64
		run := 0 // bases since the last N
		for _, base := range bases {
			if codes[base] == 0 {
				if base > ' ' { // white space is not a base at all
					run = 0
				}
				continue
			}
			code := uint64(codes[base] - 1)
			forward = (forward<<2 | code) & mask
			reverse = reverse>>2 | (3-code)<<(2*k-2)
			if run++; run >= k {
				if batch = append(batch, min(forward, reverse)); len(batch) == batchSize {
					use(batch)
					batch = batch[:0]
				}
			}
		}
	}
	for _, path := range paths {
		if err := withFile(path, func(text *bufio.Reader) error { return eachSequence(text, scan) }); err != nil {
			return err
		}
	}
	use(batch)
	return nil
}

func eachSequence(text *bufio.Reader, use func(bases []byte)) error {
	// The parser takes blank lines before the first record only if they end in LF.
	for next, _ := text.Peek(1); len(next) == 1 && unicode.IsSpace(rune(next[0])); next, _ = text.Peek(1) {
		_, _ = text.Discard(1)
	}
	reader, err := fastx.NewReaderFromIO(seq.Unlimit, text, "")
	if err != nil {
		return err
	}
	defer reader.Close()
	for {
		record, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		use(record.Seq.Seq)
	}
}

func spell(kmer uint64, k int) []byte {
	bases := make([]byte, k)
	for i := range bases {
		bases[i] = "ACGT"[kmer>>(2*(k-1-i))&3]
	}
	return bases
}
