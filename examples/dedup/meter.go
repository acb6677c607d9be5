package main

import (
	"fmt"
	"os"
	"time"
)

// meter keeps a line of progress on standard error.
type meter struct {
	on          bool
	read, fresh uint64
	drawn       time.Time
}

// showProgress reports whether standard error is a terminal that the output does not share.
func showProgress() bool {
	stderr, err := os.Stderr.Stat()
	stdout, _ := os.Stdout.Stat()
	return err == nil && stderr.Mode()&os.ModeCharDevice != 0 && !os.SameFile(stderr, stdout)
}

func (m *meter) count(read, fresh uint64) {
	m.read += read
	m.fresh += fresh
	if time.Since(m.drawn) > 200*time.Millisecond {
		m.draw("")
	}
}

// end finishes the line, so that a message or the prompt can follow.
func (m *meter) end() { m.draw("\n") }

func (m *meter) draw(ending string) {
	if m.on {
		m.drawn = time.Now()
		fmt.Fprintf(os.Stderr, "\r%d lines read, %d new%s", m.read, m.fresh, ending)
	}
}
