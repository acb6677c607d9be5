package main

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/ohbf/ohbf/ohbf"
)

// A result is what a language's keys program printed, and a digest of the bits it saved.
type result struct {
	name, kernel     string
	lost, wrong      int
	predicted        float64
	adding, querying float64 // seconds
	digest           [sha256.Size]byte
}

func runKeys(languages []language, name string, keys []string) error {
	dir, err := os.MkdirTemp("build/demo", "run-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	clean := filepath.Join(dir, "keys")
	if err := os.WriteFile(clean, []byte(strings.Join(keys, "\n")), 0o600); err != nil {
		return err
	}

	added, others := (len(keys)+1)/2, len(keys)/2
	fmt.Printf("\n4. The distinct lines of %q: %d added, %d not\n\n", name, added, others)
	const format = "   %-8s %-8s %9v %9s %9s %9s %9s  %s\n"
	fmt.Printf("   %27s %19s %19s\n", "false", "false positives", "keys a second")
	fmt.Printf(format, "language", "kernel", "negatives", "observed", "predicted", "add", "lookup", "SHA-256 of bits")
	var results []result
	for _, l := range languages {
		r, err := measure(l, clean, filepath.Join(dir, l.name+".ohbf"))
		if err != nil {
			return err
		}
		observed := "-"
		if others > 0 {
			observed = percent(float64(r.wrong) / float64(others))
		}
		fmt.Printf(format, r.name, r.kernel, r.lost, observed, percent(r.predicted),
			speed(added, r.adding), speed(len(keys), r.querying), fmt.Sprintf("%x", r.digest[:8]))
		results = append(results, r)
	}
	if err := agree(results); err != nil {
		return err
	}
	fmt.Printf("\n   No key was lost, and all %d languages set the same bits.\n", len(results))
	return nil
}

func measure(l language, keys, saved string) (result, error) {
	r := result{name: l.name}
	text, err := output(l.keys, keys, saved)
	if err != nil {
		return r, err
	}
	if _, err := fmt.Sscan(text, &r.kernel, &r.lost, &r.wrong, &r.predicted, &r.adding, &r.querying); err != nil {
		return r, fmt.Errorf("%s printed %q: %w", l.name, text, err)
	}
	f, err := ohbf.Open(saved)
	if err != nil {
		return r, err
	}
	defer f.Close()
	bits, err := io.ReadAll(f.Bits())
	r.digest = sha256.Sum256(bits)
	return r, err
}

func agree(results []result) error {
	first := results[0]
	for _, r := range results {
		switch {
		case r.lost > 0:
			return fmt.Errorf("%s lost %d keys", r.name, r.lost)
		case r.digest != first.digest:
			return fmt.Errorf("%s and %s set different bits", first.name, r.name)
		case r.wrong != first.wrong:
			return fmt.Errorf("%s and %s gave different answers", first.name, r.name)
		}
	}
	return nil
}

func percent(rate float64) string { return fmt.Sprintf("%.3f%%", 100*rate) }

func speed(keys int, seconds float64) string {
	perSecond := float64(keys) / seconds
	if perSecond < 1e5 {
		return fmt.Sprintf("%.0f", perSecond)
	}
	return fmt.Sprintf("%.1fM", perSecond/1e6)
}
