package main

import (
	"fmt"

	"github.com/ohbf/ohbf/capi/internal/handles"
	"github.com/ohbf/ohbf/capi/internal/hosting"
	"github.com/ohbf/ohbf/internal/engine"
)

// filterOf returns the filter of a handle. The wrapper holds it until the call ends.
func filterOf[Handle handle | constHandle](h Handle) *engine.Filter {
	return must(handles.Shared().Find(handles.Handle(h)))
}

// with runs an export that takes a filter.
func with[Handle handle | constHandle](h Handle, use func(*engine.Filter)) status {
	return guarded(func() { use(filterOf(h)) })
}

// withKeys runs an export that does an operation on keys, and then reports any stage
// that a growing filter lacked.
func withKeys[Handle handle | constHandle](h Handle, op engine.Operation, use func(*engine.Filter)) status {
	return guarded(func() {
		f := filterOf(h)
		use(f)
		checkGrowth(f, op)
	})
}

func checkGrowth(f *engine.Filter, op engine.Operation) {
	if err := f.Trouble(op); err != nil {
		panic(failure{OHBF_ERR_CANNOT_GROW, err})
	}
}

// withBoth runs an export that takes two.
func withBoth[Handle handle | constHandle](h Handle, other constHandle, use func(f, other *engine.Filter)) status {
	return guarded(func() { use(filterOf(h), filterOf(other)) })
}

// saving is with for an export that saves a filter, which leaves a buffer behind.
func saving(h constHandle, save func(*engine.Filter)) status {
	return with(h, func(f *engine.Filter) {
		mindGarbage()
		save(f)
	})
}

// mindGarbage comes before work that may leave much of it.
func mindGarbage() {
	if err := hosting.MindGarbage(); err != nil {
		check(fmt.Errorf("%w: %w", engine.ErrOutOfMemory, err))
	}
}

// fill makes a filter and stores a new handle to it. The options go by value, since
// a pointer to them would leave garbage behind every small filter.
func (out handleOut) fill(options optionsIn, create func(engine.Options) (engine.Filter, error)) {
	target := one[handle](out, "out")
	mindGarbage()
	o := options.read()
	o.Host = &handles.Shared().Host
	if o.Threads.Or(1) > 1 {
		hosting.ReserveThreads()
	}
	f := must(create(o))
	*target = handle(must(handles.Shared().Insert(&f)))
}
