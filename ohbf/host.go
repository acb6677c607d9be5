package ohbf

import (
	"bytes"

	"github.com/ohbf/ohbf/internal/host"
	"github.com/ohbf/ohbf/internal/memory"
)

func init() {
	host.OffHeap = Option(func(s *settings) { s.offHeap = true })
	host.Memory = func(filter any) []byte { return filter.(*Filter).region.Bytes }
	host.Attach = func(mapping []byte, concurrent bool) (any, error) {
		s, _, err := readHeader(bytes.NewReader(mapping))
		if err != nil {
			return nil, err
		}
		return assemble(s, memory.Adopt(mapping), concurrent), nil
	}
}
