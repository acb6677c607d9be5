// Package entry is where the library starts the Go runtime, on Linux for x86-64 and arm64.
// build.sh names ohbf_runtime_entry to Go's linker, which makes it a constructor in place of
// the runtime's own. It passes that one the arguments that settings.c has prepared, or starts
// nothing if there are none.
//
// It is a package apart because one that uses cgo cannot have Go assembly.
package entry
