package main

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

var complement = strings.NewReplacer("A", "T", "C", "G", "G", "C", "T", "A")

func reverseComplement(bases string) string {
	other := []byte(complement.Replace(bases))
	slices.Reverse(other)
	return string(other)
}

// exact counts with strings and a map, and shares no code with the program.
func exact(reads []string, k int) string {
	counts := map[string]int{}
	for _, read := range reads {
		other := reverseComplement(read)
		for i := 0; i+k <= len(read); i++ {
			if kmer := read[i : i+k]; !strings.Contains(kmer, "N") {
				counts[min(kmer, other[len(read)-i-k:len(read)-i])]++
			}
		}
	}
	maps.DeleteFunc(counts, func(_ string, n int) bool { return n == 1 })
	var text strings.Builder
	for _, kmer := range slices.Sorted(maps.Keys(counts)) {
		fmt.Fprintf(&text, "%s\t%d\n", kmer, counts[kmer])
	}
	return text.String()
}

// simulate reads both strands of a random genome, with errors and Ns.
func simulate() (reads []string) {
	random := rand.New(rand.NewPCG(1, 2))
	genome := make([]byte, 5000)
	for i := range genome {
		genome[i] = "ACGT"[random.IntN(4)]
	}
	for range 600 {
		read := slices.Clone(genome[random.IntN(4800):][:1+random.IntN(200)])
		for range 2 {
			read[random.IntN(len(read))] = "ACGTN"[random.IntN(5)]
		}
		if reads = append(reads, string(read)); random.IntN(2) == 0 {
			reads[len(reads)-1] = reverseComplement(string(read))
		}
	}
	return reads
}

func fasta(reads []string) (text string) {
	for _, read := range reads {
		text += ">read ACGT\n" + string(bytes.Join(slices.Collect(slices.Chunk([]byte(read), 60)), []byte("\n"))) + "\n"
	}
	return text
}

func fastq(reads []string) (text string) {
	for _, read := range reads {
		text += "@read\n" + read + "\n+\n" + strings.Repeat("@", len(read)) + "\n"
	}
	return text
}

func gzipped(text string) string {
	var packed strings.Builder
	w := gzip.NewWriter(&packed)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return packed.String()
}

func untidy(text string) string { return "\ufeff\r\n" + strings.ReplaceAll(text, "\n", "\r\n\r\n") }

func file(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "input")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func kmers(t *testing.T, args ...string) (output, summary string) {
	var out strings.Builder
	summary, err := run(args, &out)
	require.NoError(t, err)
	return out.String(), summary
}

func TestByHand(t *testing.T) {
	// AAC and GTT are one k-mer. None spans the N or the two records.
	got, summary := kmers(t, "count", "-k=3", file(t, ">a\nAA\ncNGTT\n>b\nTCC\n"))
	require.Equal(t, "AAC\t2\n", got)
	require.Contains(t, summary, "3 3-mers: 1 distinct ones repeat, and 1 occur once")
}

func TestCountsAreExact(t *testing.T) {
	reads := simulate()
	path := file(t, fastq(reads))
	for _, k := range []int{1, 4, 21, 31, 32} {
		want := exact(reads, k)
		for _, distinct := range []string{"0", "1"} { // the second filter is wrong about nearly all
			got, _ := kmers(t, "count", fmt.Sprint("-k=", k), "-distinct", distinct, path)
			require.True(t, want == got, "k = %d, distinct = %s", k, distinct)
		}
	}
}

func TestSingletonsStayOutOfTheTable(t *testing.T) {
	_, summary := kmers(t, "count", file(t, fasta(simulate())))
	var ignored, singletons, admitted int
	_, err := fmt.Sscanf(summary, "%d 31-mers: %d distinct ones repeat, and %d occur once.\n"+
		"A filter of %d bytes kept all but %d", &ignored, &ignored, &singletons, &ignored, &admitted)
	require.NoError(t, err)
	require.Less(t, admitted, singletons/100)
}

func TestFormsOfInput(t *testing.T) {
	reads := simulate()
	want := exact(reads, 31)
	for name, texts := range map[string][]string{
		"multi-line":       {fasta(reads)},
		"lower case":       {strings.ToLower(fasta(reads))},
		"RNA":              {strings.ReplaceAll(fasta(reads), "T", "U")},
		"ambiguity codes":  {strings.ReplaceAll(fasta(reads), "N", "R")},
		"trailing spaces":  {strings.ReplaceAll(fasta(reads), "\n", " \n")},
		"untidy FASTA":     {untidy(fasta(reads))},
		"untidy FASTQ":     {untidy(fastq(reads))},
		"no final newline": {strings.TrimSpace(fastq(reads))},
		"an empty file":    {"", fasta(reads)},
		"gzip members":     {gzipped(fastq(reads[:99])) + gzipped(fastq(reads[99:]))},
		"two files":        {gzipped(fasta(reads[:99])), fastq(reads[99:])},
	} {
		args := []string{"count"}
		for _, text := range texts {
			args = append(args, file(t, text))
		}
		got, _ := kmers(t, args...)
		require.True(t, want == got, name)
	}
}

func TestScreen(t *testing.T) {
	known, positions, want := "##fileformat=VCFv4.2\n#CHROM\tPOS\tID\n", "", ""
	for i := range batchSize + 1 {
		known += fmt.Sprintf("chr1\t%d\t.\n", 10+i)
		positions += fmt.Sprintf("1 %d\nchr11\t%d\tmore\n", 10+i, i)
		want += fmt.Sprintf("1\t%d\tknown\nchr11\t%d\tnovel\n", 10+i, i)
	}
	got, summary := kmers(t, "screen", file(t, gzipped(known)), file(t, untidy(positions)))
	require.True(t, want == got)
	require.Contains(t, summary, "4097 novel and 4097 known")
}

func TestBadInput(t *testing.T) {
	sites := file(t, "1\t5\n")
	for message, args := range map[string][]string{
		"usage":                {"count"},
		"from 1 to 32":         {"count", "-k=33", sites},
		"no such file":         {"count", "|absent"},
		"regular file":         {"count", os.DevNull},
		"31 bases in a row":    {"count", file(t, ">short\nACGT\n")},
		"invalid FASTA/Q":      {"count", sites},
		"sequence and quality": {"count", file(t, "@read\nACGT\n+\nII")},
		"line 2":               {"screen", sites, file(t, "1\t5\n1\tfive\n")},
		"rate":                 {"screen", "-rate=2", sites, sites},
	} {
		_, err := run(args, new(strings.Builder))
		require.ErrorContains(t, err, message)
	}
}

func TestTruncatedGzipIsAnError(t *testing.T) {
	for command, text := range map[string]string{"count": fastq(simulate()[:2]), "screen": "1\t5\n2\t6\n"} {
		packed := gzipped(text)
		for cut := 1; cut < len(packed); cut++ {
			path := file(t, packed[:cut])
			_, err := run([]string{command, path, path}, new(strings.Builder))
			require.ErrorIs(t, err, io.ErrUnexpectedEOF, "%s, cut at %d", command, cut)
		}
	}
}
