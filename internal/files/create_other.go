//go:build !linux

package files

func renameUnlessTaken(string, string) error { return errCannotCreate }
