package main

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ohbf/ohbf/capi/internal/fromc"
	"github.com/ohbf/ohbf/internal/filter"
)

func TestAPanicIsAnInternalError(t *testing.T) {
	h := newHandle(t, ohbf_options{})
	guardPage := addressOf(t, byte(0)) + 1
	var missing *ohbf_info
	var empty []int
	for name, bug := range map[string]func(){
		"value": func() { panic("a\x00bug") },
		"error": func() { panic(errors.New("a bug")) },
		"nil":   func() { missing.k++ },
		"index": func() { empty[liveHandles()]++ },
		"fault": func() { *(*byte)(pointer(guardPage)) = 1 },
	} {
		assert.EqualValues(t, OHBF_ERR_INTERNAL, guarded(bug), name)
		assert.EqualValues(t, OHBF_ERR_INTERNAL, holding(h, func(*filter.Filter) { bug() }), name)
		assert.EqualValues(t, OHBF_ERR_INTERNAL, withBoth(h, constHandle(h), func(_, _ *filter.Filter) { bug() }), name)
	}

	// The failed calls have left the filter usable, and do not keep it open.
	assert.Zero(t, fromc.AddUint64(h, 1))
	f := filterOf(h)
	assert.Zero(t, fromc.Free(h))
	assert.True(t, f.Closed())
}

func TestAnErrorNeverReadsAsAbsent(t *testing.T) {
	assert.EqualValues(t, OHBF_ERR_BAD_HANDLE, ohbfgo_contains_u64(0, 1))
	h := constHandle(newHandle(t, ohbf_options{}))
	assert.EqualValues(t, OHBF_ERR_INVALID_ARGUMENT, ohbfgo_contains(h, 0, 1))
	assert.Zero(t, ohbfgo_contains(h, 1, 0), "an empty Rust slice points into the first page")
}
