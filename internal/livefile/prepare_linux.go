package livefile

import (
	"errors"
	"math"
	"unsafe"

	"golang.org/x/sys/unix"
)

// incoherent names the file systems on which one process may never see what another
// writes to a mapping, since each machine or client has a cache of its own.
var incoherent = map[uint32]string{
	unix.NFS_SUPER_MAGIC:   "NFS",
	unix.SMB_SUPER_MAGIC:   "SMB",
	unix.SMB2_SUPER_MAGIC:  "SMB",
	unix.CIFS_SUPER_MAGIC:  "SMB",
	unix.FUSE_SUPER_MAGIC:  "FUSE",
	unix.V9FS_MAGIC:        "9P",
	unix.CEPH_SUPER_MAGIC:  "Ceph",
	unix.AFS_SUPER_MAGIC:   "AFS",
	unix.AFS_FS_MAGIC:      "AFS",
	unix.CODA_SUPER_MAGIC:  "Coda",
	unix.OCFS2_SUPER_MAGIC: "OCFS2",
	0x01161970:             "GFS2",
	0x0bd00bd0:             "Lustre",
	0x47504653:             "GPFS",
	0x19830326:             "BeeGFS",
	0x20030528:             "OrangeFS",
	0x786f4256:             "a VirtualBox shared folder",
}

// statfs is a variable so that a test can stand in for a server's file system.
var statfs = unix.Fstatfs

// Prepare checks that processes can share the file where it lies. If it is writable, Prepare
// also gives each of its bytes a place on the disk, since a write through a mapping has no
// way to fail but a fault. It changes no byte. Call it on a new file while that is empty,
// and on every attach.
func (f File) Prepare(writable bool) error {
	var disk unix.Statfs_t
	if err := retrying(func() error { return statfs(int(f), &disk) }); err != nil {
		return err
	}
	if name, found := incoherent[uint32(disk.Type)]; found {
		return unsupported("shared files need a local file system, and this one is on " + name)
	}
	size, err := f.Size()
	if err != nil || !writable {
		return err
	}
	copies := uint32(disk.Type) == unix.BTRFS_SUPER_MAGIC && !f.stopCopyOnWrite(size)
	missing := size - min(size, f.ownBytes())
	if copies { // any page may need a second place while it is written
		missing = size
	}
	if missing == 0 {
		return nil
	}
	if err := f.needRoom(missing); err != nil {
		return err
	}
	err = f.allocate(unix.FALLOC_FL_KEEP_SIZE|unix.FALLOC_FL_UNSHARE_RANGE, 0, size)
	if errors.Is(err, ErrUnsupported) { // most file systems never share blocks
		err = f.allocate(unix.FALLOC_FL_KEEP_SIZE, 0, size)
	}
	return err
}

// stopCopyOnWrite reports whether btrfs will write to the file in place. It can be
// asked to only while the file is empty.
func (f File) stopCopyOnWrite(size uint64) bool {
	const noCopyOnWrite = 0x00800000 // FS_NOCOW_FL
	flags, err := unix.IoctlGetUint32(int(f), unix.FS_IOC_GETFLAGS)
	if err == nil && size == 0 {
		return unix.IoctlSetPointerInt(int(f), unix.FS_IOC_SETFLAGS, int(flags|noCopyOnWrite)) == nil
	}
	return flags&noCopyOnWrite != 0
}

// extentMap is Linux's struct fiemap, with room for some extents.
type extentMap struct {
	start, length     uint64
	_, found, room, _ uint32
	extents           [32]struct {
		start, _, length, _, _ uint64
		flags, _, _, _         uint32
	}
}

// ownBytes counts the bytes that have a place on the disk to themselves. That leaves
// out holes, and the blocks that a copy shares with its original.
func (f File) ownBytes() (total uint64) {
	const getExtents, last, shared = 0xc020660b, 0x1, 0x2000 // FS_IOC_FIEMAP, and two FIEMAP_EXTENT flags
	for m := (extentMap{}); ; {
		m.length, m.room = math.MaxInt64, uint32(len(m.extents))
		if _, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(f), getExtents, uintptr(unsafe.Pointer(&m))); errno != 0 {
			var stat unix.Stat_t // tmpfs, for one, has no extents
			_ = unix.Fstat(int(f), &stat)
			return 512 * uint64(stat.Blocks)
		}
		for _, extent := range m.extents[:m.found] {
			if extent.flags&shared == 0 {
				total += extent.length
			}
			m.start = extent.start + extent.length
		}
		if m.found == 0 || m.extents[m.found-1].flags&last != 0 {
			return total
		}
	}
}
