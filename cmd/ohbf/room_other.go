//go:build !linux

package main

// awaitRoomInOutput is for runs that share a live file, which only Linux has.
func awaitRoomInOutput() {}
