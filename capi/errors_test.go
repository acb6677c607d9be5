package main

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ohbf/ohbf/ohbf"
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
		assert.EqualValues(t, OHBF_ERR_INTERNAL, with(h, func(*ohbf.Filter) { bug() }), name)
		assert.EqualValues(t, OHBF_ERR_INTERNAL, withBoth(h, constHandle(h), func(_, _ *ohbf.Filter) { bug() }), name)
	}

	// The failed calls have left the filter usable, and do not keep it open.
	assert.Zero(t, ohbfgo_add_u64(h, 1))
	e := lookup(h)
	assert.Zero(t, ohbfgo_free(h))
	assert.True(t, e.closed.Load())
}

func TestAnErrorNeverReadsAsAbsent(t *testing.T) {
	assert.EqualValues(t, OHBF_ERR_BAD_HANDLE, ohbfgo_contains_u64(0, 1))
	h := constHandle(newHandle(t, ohbf_options{}))
	assert.EqualValues(t, OHBF_ERR_INVALID_ARGUMENT, ohbfgo_contains(h, 0, 1))
	assert.Zero(t, ohbfgo_contains(h, 1, 0), "an empty Rust slice points into the first page")
}
