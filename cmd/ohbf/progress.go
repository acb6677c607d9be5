package main

import (
	"os"
	"time"

	"github.com/cheggaaa/pb/v3"
)

const (
	progressDelay  = 300 * time.Millisecond // a short run shows none
	progressPeriod = 150 * time.Millisecond
)

// progress shows how much of the input has been used. The nil one shows nothing.
type progress struct {
	bar     *pb.ProgressBar
	nextAt  time.Time
	records uint64
}

// startProgress takes the size of the input in bytes, or 0 if that is unknown.
func startProgress(activity string, size int64) *progress {
	template := activity + ` {{string . "keys"}} {{counters .}} {{speed .}}`
	if size > 0 {
		template = activity + ` {{string . "keys"}} {{bar . "[" "=" ">" " " "]"}} {{percent .}} {{rtime . "%s left"}}`
	}
	bar := pb.New64(size).SetTemplateString(template).SetWriter(os.Stderr).SetMaxWidth(79)
	bar.Set(pb.Static, true).Set(pb.Bytes, true).Set(pb.SIBytesPrefix, true)
	return &progress{bar: bar.Start(), nextAt: time.Now().Add(progressDelay)}
}

func (p *progress) advance(b *batch) {
	if p == nil {
		return
	}
	p.records += uint64(len(b.keys))
	if now := time.Now(); now.After(p.nextAt) {
		p.nextAt = now.Add(progressPeriod)
		showStatus(p.bar.SetCurrent(b.bytesRead).Set("keys", counted(p.records, "key")).String())
	}
}
