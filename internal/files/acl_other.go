//go:build unix && !linux

package files

import "os"

// keepACL keeps none, since this system's ACLs can be read only through its C library.
func keepACL(*os.File, string, bool) (done bool) { return false }
