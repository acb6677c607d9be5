package ohbf

import (
	"bytes"

	"github.com/ohbf/ohbf/internal/host"
	"github.com/ohbf/ohbf/internal/memory"
)

func init() {
	host.Memory = func(filter any) *memory.Region { return filter.(*Filter).region }
	host.Attach = func(region []byte, mapped, concurrent bool) (any, error) {
		s, _, err := readHeader(bytes.NewReader(region))
		if err != nil {
			return nil, err
		}
		return assemble(s, memory.Adopt(region, mapped), concurrent), nil
	}
}
