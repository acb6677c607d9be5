package main

import "C"

import (
	"github.com/ohbf/ohbf/internal/filter"
	"github.com/ohbf/ohbf/internal/store"
)

// # Saving and loading

// Saves a filter atomically and durably: after a failure or a crash, path holds
// the old file or the new one, whole. The new file keeps the old one's owner, group,
// mode and ACL as far as this process may, and never gives wider access. A symbolic
// link at path is replaced, not followed. A live shared file, a device, a pipe and a
// link to a descriptor, such as /dev/stdout, are refused. Beside concurrent adds, any
// kind of save writes a valid filter with at least the keys that f had at the start.
//
//export ohbfgo_save
func ohbfgo_save(f constHandle, path cString) status {
	return saving(f, func(f *filter.Filter) { check(store.Save(f, path.read("path"))) })
}

// Reads a saved filter into memory, and verifies it. A live shared file gives a snapshot.
//
//export ohbfgo_load
func ohbfgo_load(path cString, options optionsIn, out handleOut) status {
	return guarded(func() {
		out.fill(options, func(o filter.Options) (*filter.Filter, error) { return store.Load(path.read("path"), &o) })
	})
}

// Maps a saved filter copy-on-write: processes share its pages, and adds work
// but never reach the file. With OHBF_SKIP_CHECKSUM it reads only the header.
// The file must not be changed in place meanwhile; ohbf_save over it is safe.
// With OHBF_SHARED it attaches to a live file instead: see ohbf_share. Without, a
// live file is an error, since the filter would never see later adds.
//
//export ohbfgo_open
func ohbfgo_open(path cString, options optionsIn, out handleOut) status {
	return guarded(func() {
		out.fill(options, func(o filter.Options) (*filter.Filter, error) { return store.Open(path.read("path"), &o) })
	})
}

// Gives the number of bytes that saving the filter writes. Only a change in its
// stages, or new metadata, changes it.
//
//export ohbfgo_saved_size
func ohbfgo_saved_size(f constHandle, out wordsOut) status {
	return with(f, func(f *filter.Filter) { *one[uint64](out, "out") = new(f.Describe()).FileSize() })
}

// Saves a filter to out, which has room for len >= ohbf_saved_size bytes. If
// another thread can change that size meanwhile, use ohbf_save_stream.
//
//export ohbfgo_save_buffer
func ohbfgo_save_buffer(f constHandle, out bytesOut, len size) status {
	return saving(f, func(f *filter.Filter) {
		needs := new(f.Describe()).FileSize()
		if uint64(len) >= needs {
			needs = uint64(must(store.Write(f, new(room(array[byte](out, len, "out"))))))
		}
		if uint64(len) < needs {
			refuse("out has room for %d bytes, and the filter needs %d", len, needs)
		}
	})
}

// Makes a filter from a copy of data, which is exactly one saved filter.
//
//export ohbfgo_load_buffer
func ohbfgo_load_buffer(data bytesIn, len size, options optionsIn, out handleOut) status {
	return guarded(func() {
		out.fill(options, func(o filter.Options) (*filter.Filter, error) {
			return store.FromBytes(array[byte](data, len, "data"), &o)
		})
	})
}

// Saves a filter through a callback, in constant extra memory.
//
//export ohbfgo_save_stream
func ohbfgo_save_stream(f constHandle, write writeFn, context bytesOut) status {
	return saving(f, func(f *filter.Filter) { must(store.Write(f, write.writer(context))) })
}

// Reads one filter through a callback, and nothing past it.
//
//export ohbfgo_load_stream
func ohbfgo_load_stream(read readFn, context bytesOut, options optionsIn, out handleOut) status {
	return guarded(func() {
		out.fill(options, func(o filter.Options) (*filter.Filter, error) { return store.Read(read.reader(context), &o) })
	})
}
