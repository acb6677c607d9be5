package main

import (
	"cmp"
	"fmt"
	"os"
)

// longRecordSize is the most text of a FASTA or FASTQ record that is held in memory. It is more
// than one batch reads, so a longer record is the first to end in its batch.
const longRecordSize = 4 * readSize

// longRecord is one, such as a chromosome, that waits in temporary files until it has been judged.
type longRecord struct {
	text, bases spool
	prints      bool // whether the text is needed
	overlap     int  // how many bases each piece repeats, so that every window is in one piece
}

func (r *longRecord) append(text, bases []byte) error {
	if !r.prints {
		text = nil
	}
	if err := cmp.Or(r.text.append(text), r.bases.append(bases)); err != nil {
		return fmt.Errorf("a record of over %d MiB needs room in a temporary file: %v", longRecordSize>>20, err) //nolint:errorlint // locate would drop the file's name
	}
	return nil
}

func (r *longRecord) close() {
	r.text.close()
	r.bases.close()
}

// spool is a temporary file, which is made when it is first needed.
type spool struct {
	file *os.File
	size int64
}

func (s *spool) append(data []byte) (err error) {
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "ohbf"); err != nil {
			return err
		}
		_ = os.Remove(s.file.Name()) // so that not even a kill leaves it behind, except on Windows
	}
	s.size += int64(len(data))
	_, err = s.file.Write(data)
	return err
}

// each calls use with the file's pieces, each of which goes so many bytes into the next.
func (s *spool) each(overlap int, use func([]byte) error) error {
	buffer := make([]byte, readSize+overlap)
	for at := int64(0); at < s.size; at += readSize {
		piece := buffer[:min(int64(len(buffer)), s.size-at)]
		if _, err := s.file.ReadAt(piece, at); err != nil {
			return err
		} else if err := use(piece); err != nil {
			return err
		}
	}
	return nil
}

func (s *spool) close() {
	_ = s.file.Close()
	_ = os.Remove(s.file.Name())
}
