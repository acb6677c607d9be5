//go:build !linux

package livefile

import "os"

// Open fails: this system cannot share a file. So there is never a File here.
func Open(string, bool) (f File, writable bool, err error) { return -1, false, ErrUnsupported }

// Duplicate fails too.
func Duplicate(*os.File) (File, error) { return -1, ErrUnsupported }

func (File) Size() (uint64, error)               { return 0, ErrUnsupported }
func (File) ReadAt([]byte, int64) (int, error)   { return 0, ErrUnsupported }
func (File) Extend(uint64, uint64, []byte) error { return ErrUnsupported }
func (File) Close()                              {}
func (File) Prepare(bool) error                  { return ErrUnsupported }
func (File) Sync() error                         { return ErrUnsupported }

// Keep fails too.
func Keep(File) (Kept, error) { return Kept{}, ErrUnsupported }

func (k Kept) File() (File, error) { return -1, ErrUnsupported }
func (Kept) Close()                {}
