//go:build real

package main

import (
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestBowtie2Examples(t *testing.T) {
	for name, k := range map[string]int{
		"reference/lambda_virus.fa.gz": 11,
		"reads/reads_1.fq.gz":          31,
		"reads/reads_2.fq.gz":          21,
		"reads/longreads.fq.gz":        32,
	} {
		path := filepath.Join(os.Getenv("BOWTIE2_EXAMPLES"), name)
		packed, err := os.Open(path)
		require.NoError(t, err, "this test needs Debian's bowtie2-examples")
		defer packed.Close()
		unpacked, err := gzip.NewReader(packed)
		require.NoError(t, err)
		text, err := io.ReadAll(unpacked)
		require.NoError(t, err)

		var reads []string
		if lines := strings.Split(string(text), "\n"); text[0] == '>' {
			reads = []string{strings.Join(lines[1:], "")} // one record
		} else {
			for i := 1; i < len(lines); i += 4 {
				reads = append(reads, lines[i])
			}
		}
		got, summary := kmers(t, "count", fmt.Sprint("-k=", k), path)
		require.NotEmpty(t, got)
		require.True(t, exact(reads, k) == got, name)
		t.Logf("%s\n%s", name, summary)
	}
}
