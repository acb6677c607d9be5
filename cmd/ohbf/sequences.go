package main

import (
	"bytes"
	"errors"
	"fmt"
)

// This file reads FASTA, FASTQ, and files with a sequence on each line. The libraries for them
// hold a whole record in memory, and do not keep its text for printing.

// role is what a line is to its record.
type role int

const (
	noRole role = iota // the line is left out, or the record has ended
	asHeader
	asBases
	asPlus
	asQuality
)

// sequences hands a parser the records of one file, each with its bases as its text.
type sequences struct {
	parser *parser
	marker byte // what starts a record: > or @, or else a line break; 0 before the first

	role      role // of the line in hand
	last      role // of the record's latest line that is not left out
	number    int  // of the record's first line
	unmatched int  // the record's bases that have no quality yet
	hasMate   bool // whether the first record of a pair has ended

	text, bases []byte // of the record or the pair, but for what has gone to long
	long        *longRecord
}

// feed takes a line, or a piece of a long one.
func (s *sequences) feed(piece []byte, starts, ends bool) error {
	content := piece
	if ends {
		content = trimEnd(content)
	}
	if starts {
		content = trimStart(content)
		if err := s.startLine(content); err != nil {
			return err
		}
	}
	switch s.role {
	case noRole:
		return nil
	case asBases:
		if bytes.IndexByte(content, '>') >= 0 {
			return fmt.Errorf("there is a > among the bases %s; a header needs a line of its own", excerpt(content))
		}
		s.bases, s.unmatched = append(s.bases, content...), s.unmatched+len(content)
	case asQuality:
		if s.unmatched -= len(content); s.unmatched < 0 {
			return atLine(s.number, errors.New("this record's quality is not as long as its sequence"))
		}
	}
	if s.text = append(s.text, piece...); ends {
		s.text = append(s.text, '\n')
	}
	if ends && (s.marker == '\n' || s.role >= asPlus && s.unmatched == 0) {
		return s.endRecord()
	} else if len(s.text) > longRecordSize {
		return s.makeRoom()
	}
	return nil
}

// startLine finds a line's role.
func (s *sequences) startLine(line []byte) (err error) {
	if s.role = noRole; len(line) == 0 || s.last == noRole && (line[0] == ';' || line[0] == '#') {
		return nil
	}
	first := line[0]
	if s.marker == 0 {
		if s.marker = '\n'; first == '>' || first == '@' {
			s.marker = first
		}
	}
	switch {
	case s.last >= asPlus:
		s.role = asQuality
	case first == s.marker && (first == '>' || s.last == noRole):
		err = s.endRecord()
		s.role, s.number = asHeader, s.parser.number
	case s.marker == '@' && s.last == noRole:
		return fmt.Errorf("a FASTQ record starts with @, and %s does not", excerpt(line))
	case s.marker == '@' && first == '+':
		if s.role = asPlus; s.unmatched == 0 {
			s.text = append(s.text, '\n') // a read that was trimmed to nothing keeps its blank lines
		}
	case s.marker == '>' && first == ';':
		s.role = asHeader
	case first|0x20-'a' < 26 || first == '-' || first == '*' || first == '.':
		if s.role = asBases; s.marker == '\n' {
			s.number = s.parser.number
		}
	case s.marker == '@':
		return fmt.Errorf("%s is neither bases nor the line with + that follows them", excerpt(line))
	default:
		return fmt.Errorf("%s is not a line of bases", excerpt(line))
	}
	s.last = s.role
	return err
}

// endRecord ends the record in hand, if there is one.
func (s *sequences) endRecord() error {
	p, last := s.parser, s.last
	if s.last, s.unmatched = noRole, 0; last == noRole {
		return nil
	} else if last == asPlus {
		s.text = append(s.text, '\n')
	}
	if s.hasMate = p.in.interleaved && !s.hasMate; s.hasMate {
		s.bases = append(s.bases, 'N') // which no window has
		return nil
	}
	text, bases := s.text, s.bases
	if s.text, s.bases = text[:0], bases[:0]; s.long != nil {
		if err := s.long.append(text, bases); err != nil {
			return err
		}
		p.batch.long, s.long = s.long, nil
		return nil
	}
	return p.appendKey(p.batch.keep(bytes.TrimSuffix(text, []byte("\n"))), bases)
}

// makeRoom passes on the part of a long record that has come so far.
func (s *sequences) makeRoom() error {
	p, text, bases := s.parser, s.text, s.bases
	overlap := p.in.keys.Format.Window() - 1
	if s.text = text[:0]; p.in.takesPieces {
		err := p.appendKey(nil, bases)
		s.bases = append(bases[:0], bases[max(0, len(bases)-overlap):]...)
		return err
	} else if s.long == nil {
		s.long = &longRecord{prints: p.in.prints, overlap: overlap}
	}
	s.bases = bases[:0]
	return s.long.append(text, bases)
}

func (s *sequences) finish() error {
	if s.marker == '@' && s.last != noRole {
		return atLine(s.number, errors.New("the file ends in the middle of this record"))
	} else if err := s.endRecord(); err != nil || !s.hasMate {
		return err
	}
	return atLine(s.number, errors.New("this is the file's last record, and it has no mate for --interleaved"))
}
