// Command capi is ohbf as a C library. It adapts package ohbf and holds no
// filter logic. `make lib` builds it.
//
// A C call passes through a generated wrapper (entry.c) to a Go export named
// ohbfgo_*. The wrappers, and include/ohbf.h with its comments, are generated
// from types.go and the api_*.go files, which therefore use C's names.
//
// The runtime would otherwise keep two cgroup files open in the host:
//
//go:debug containermaxprocs=0
//go:debug updatemaxprocs=0
package main

//go:generate go run ./internal/gen

func main() {}
