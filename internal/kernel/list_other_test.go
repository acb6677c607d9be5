//go:build !amd64 || purego

package kernel

func bestByAnotherRoute() Level { return Portable }
