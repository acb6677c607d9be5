package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"runtime"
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
}

// print writes the lines whose keys are present, or those whose keys are not. A row with
// no key is never present. Files that have the same header share one.
func (p *printer) print(b *batch, present []bool, wanted bool) error {
	if p.text = p.text[:0]; cap(p.text) < cap(b.buffer) {
		p.text = make([]byte, 0, cap(b.buffer)) // which takes memory only as it fills
	}
	from := 0
	for _, aside := range b.asides {
		p.appendLines(b.lines[from:aside.before], present[from:], wanted)
		from = aside.before
		if aside.header && !bytes.Equal(aside.row, p.header) {
			p.header = bytes.Clone(aside.row)
		} else if aside.header || wanted {
			continue
		}
		p.text = append(append(p.text, aside.row...), '\n')
	}
	p.appendLines(b.lines[from:], present[from:], wanted)
	return write(p.text)
}

func (p *printer) appendLines(lines [][]byte, present []bool, wanted bool) {
	text := p.text
	for i, line := range lines {
		if present[i] == wanted {
			text = append(append(text, line...), '\n')
		}
	}
	p.text = text
}
