package main

import "C"

import (
	"cmp"

	"github.com/ohbf/ohbf/capi/internal/handles"
	"github.com/ohbf/ohbf/internal/engine"
)

// # Shared files and views

// Makes a filter that lives in the file at path, where any number of processes and
// threads can use it at once. If there is no such file, it creates one that has f's
// keys. Otherwise it attaches to the file, which must have f's parameters and is left
// as it is. ohbf_open with OHBF_SHARED attaches too. An add that has returned survives
// the process. Without permission to write to the file, the filter is read-only.
// The file must be on a local file system, and its bits have no checksum.
//
//export ohbfgo_share
func ohbfgo_share(f constHandle, path cString, out handleOut) status {
	return with(f, func(f *engine.Filter) {
		out.fill(0, func(o engine.Options) (engine.Filter, error) { return f.Share(path.read("path"), o.Host) })
	})
}

// Waits until a shared filter's keys are on the disk, where they survive a power cut.
//
//export ohbfgo_sync
func ohbfgo_sync(f constHandle) status {
	return with(f, func(f *engine.Filter) { check(f.Sync()) })
}

// Makes a read-only filter over data, which is exactly one saved filter at any
// alignment. It copies nothing: data must stay as it is until the filter has been freed
// and the calls on it have returned. With OHBF_SKIP_CHECKSUM it reads only the header.
//
//export ohbfgo_view
func ohbfgo_view(data bytesIn, len size, options optionsIn, out handleOut) status {
	return guarded(func() {
		out.fill(options, func(o engine.Options) (engine.Filter, error) { return engine.View(array[byte](data, len, "data"), o) })
	})
}

// Sets out[i] to whether filters[i] may have the key. It hashes the key once for all
// the filters that hash alike. An integer key is its 8 little-endian bytes. After an
// error other than OHBF_ERR_CANNOT_GROW, out has no meaning.
//
//export ohbfgo_contains_each
func ohbfgo_contains_each(filters handlesIn, count size, key bytesIn, len size, out boolsOut) status {
	return guarded(func() {
		list, answers := array[handles.Handle](filters, count, "filters"), array[bool](out, count, "out")
		query := engine.NewQuery(array[byte](key, len, "key"))
		askEach(&query, list, answers)
	})
}

// askEach answers for every filter, and then reports any stage that a growing one lacked.
func askEach(query *engine.Query, list []handles.Handle, answers []bool) {
	var filters [engine.EachRun]*engine.Filter
	var trouble error
	for len(list) > 0 {
		n := min(len(list), len(filters))
		check(handles.Shared().FindLive(list[:n], filters[:n]))
		trouble = cmp.Or(trouble, query.InEach(filters[:n], answers))
		list, answers = list[n:], answers[n:]
	}
	if trouble != nil {
		panic(failure{OHBF_ERR_CANNOT_GROW, trouble})
	}
}
