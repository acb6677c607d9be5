//go:build !amd64 || purego

package kernel

var levels = []instructionSet{Portable: portable}
