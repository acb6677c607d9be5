//go:build !unix && !windows

package memory

import "errors"

const canMap = false

func mapZeros(int) ([]byte, error) { return nil, errors.ErrUnsupported }

func replaceWithZeros([]byte) {}

func unmap([]byte) {}
