package main

import (
	"fmt"

	"github.com/ohbf/ohbf/capi/internal/handles"
	"github.com/ohbf/ohbf/capi/internal/hosting"
	"github.com/ohbf/ohbf/internal/errs"
	"github.com/ohbf/ohbf/internal/filter"
)

// filterOf returns the filter of a handle. The wrapper holds it until the call ends.
func filterOf[Handle handle | constHandle](h Handle) *filter.Filter {
	return must(handles.Shared().Find(handles.Handle(h)))
}

// with runs an export that takes a filter.
func with[Handle handle | constHandle](h Handle, use func(*filter.Filter)) status {
	return guarded(func() { use(filterOf(h)) })
}

// asking runs an export that returns whether a key is present.
func asking(h constHandle, ask func(*filter.Filter) (bool, error)) answer {
	var present bool
	result := with(h, func(f *filter.Filter) { present = must(ask(f)) })
	return result.or(present)
}

// or merges a status with the answer that it stands for on success.
func (result status) or(present bool) answer {
	if result == OHBF_OK && present {
		return 1
	}
	return answer(result)
}

// answering runs an export that writes a key, and stores whether it was present. A stage that
// could not be had is an error that comes with an answer.
func answering(h handle, was_present boolsOut, write func(*filter.Filter) (bool, error)) status {
	return with(h, func(f *filter.Filter) {
		out := one[bool](was_present, "was_present")
		var err error
		*out, err = write(f)
		check(err)
	})
}

// withBoth runs an export that takes two.
func withBoth[Handle handle | constHandle](h Handle, other constHandle, use func(f, other *filter.Filter)) status {
	return guarded(func() { use(filterOf(h), filterOf(other)) })
}

// saving is with for an export that saves a filter, which leaves a buffer behind.
func saving(h constHandle, save func(*filter.Filter)) status {
	return with(h, func(f *filter.Filter) {
		mindGarbage()
		save(f)
	})
}

// mindGarbage comes before work that may leave much of it.
func mindGarbage() {
	if err := hosting.MindGarbage(); err != nil {
		check(fmt.Errorf("%w: %w", errs.ErrOutOfMemory, err))
	}
}

// fill makes a filter and stores a new handle to it. The options go by value, since
// a pointer to them would leave garbage behind every small filter.
func (out handleOut) fill(options optionsIn, create func(filter.Options) (*filter.Filter, error)) {
	target := one[handle](out, "out")
	mindGarbage()
	o := options.read()
	o.Host = &handles.Shared().Host
	if o.Threads.Or(1) > 1 {
		hosting.ReserveThreads()
	}
	f := must(create(o))
	*target = handle(must(handles.Shared().Insert(f)))
}
