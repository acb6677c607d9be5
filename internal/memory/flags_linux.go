package memory

import "golang.org/x/sys/unix"

func adviseHugePages(b []byte) {
	_ = unix.Madvise(b, unix.MADV_HUGEPAGE) // only advice: small pages work too
}

const noReserve = unix.MAP_NORESERVE
