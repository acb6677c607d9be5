// Package lines turns text files, as people save them, into keys for the examples.
package lines

import (
	"bytes"
	"fmt"
	"os"
)

// Key returns a line without its ending or a byte-order mark, which may start
// any line of files that were joined. Every other byte is kept.
func Key(line []byte) []byte {
	return bytes.TrimRight(bytes.TrimPrefix(line, []byte("\ufeff")), "\r\n")
}

// Distinct returns a file's distinct keys in order, leaving out empty lines.
// A file with none is an error.
func Distinct(path string) ([]string, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var keys []string
	seen := map[string]bool{"": true}
	for line := range bytes.Lines(data) {
		if key := string(Key(line)); !seen[key] {
			seen[key] = true
			keys = append(keys, key)
		}
	}
	if len(keys) == 0 {
		return nil, fmt.Errorf("%s has no keys: it needs one on each line", path)
	}
	return keys, nil
}
