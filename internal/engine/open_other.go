//go:build !unix

package engine

import "os"

var openFile = os.Open
