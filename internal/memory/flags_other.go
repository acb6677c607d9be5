//go:build unix && !linux

package memory

func adviseHugePages([]byte) {}

// noReserve is not needed where a private mapping of a file reserves nothing anyway.
const noReserve = 0
