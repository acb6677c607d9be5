package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strconv"
	"syscall"
)

// errWrite marks a failure of standard output.
var errWrite = errors.New("cannot write the output")

// write sends text to standard output at once.
func write(text []byte) error {
	if len(text) == 0 {
		return nil
	}
	_, err := os.Stdout.Write(text)
	return writeError(err)
}

func writeError(err error) error {
	const windowsBrokenPipe, windowsPipeClosing = syscall.Errno(109), syscall.Errno(232)
	if err == nil {
		return nil
	}
	// On Unix a closed pipe has ended the program by now, unless SIGPIPE is ignored.
	if errors.Is(err, syscall.EPIPE) || runtime.GOOS == "windows" && (errors.Is(err, windowsBrokenPipe) || errors.Is(err, windowsPipeClosing)) {
		return errors.Join(errWrite, pipeClosed)
	}
	return fmt.Errorf("%w: %w", errWrite, errors.Unwrap(err))
}

// printer copies the lines that a command chooses to standard output.
type printer struct {
	header []byte // the last one printed
	text   []byte
	scores *overlaps // if set, they go before the lines
}

// print writes the lines whose keys are present, or those whose keys are not. A row with
// no key is never present. Files that have the same header share one.
func (p *printer) print(b *batch, present []bool, wanted bool) error {
	if p.text = p.text[:0]; cap(p.text) < cap(b.buffer) {
		p.text = make([]byte, 0, cap(b.buffer)) // which takes memory only as it fills
	}
	if b.long != nil && present[0] == wanted {
		if err := write(p.appendScores(p.text, 0)); err != nil {
			return err
		}
		return b.long.text.each(0, write)
	}
	from := 0
	for _, aside := range b.asides {
		p.appendLines(b.lines[:aside.before], from, present, wanted)
		from = aside.before
		if aside.header && !bytes.Equal(aside.row, p.header) {
			p.header = bytes.Clone(aside.row)
		} else if aside.header || wanted {
			continue
		}
		if p.scores != nil && aside.header {
			p.text = append(p.text, "present\ttotal\t"...)
		} else if p.scores != nil {
			p.text = append(p.text, "0\t0\t"...)
		}
		p.text = append(append(p.text, aside.row...), '\n')
	}
	p.appendLines(b.lines, from, present, wanted)
	return write(p.text)
}

func (p *printer) appendLines(lines [][]byte, from int, present []bool, wanted bool) {
	text := p.text
	for i := from; i < len(lines); i++ {
		if present[i] != wanted {
			continue
		} else if p.scores != nil {
			text = p.appendScores(text, i)
		}
		text = append(append(text, lines[i]...), '\n')
	}
	p.text = text
}

func (p *printer) appendScores(text []byte, line int) []byte {
	if p.scores == nil {
		return text
	}
	text = append(strconv.AppendUint(text, p.scores.present[line], 10), '\t')
	return append(strconv.AppendUint(text, p.scores.total[line], 10), '\t')
}
