//go:build !purego

package blocked

import "github.com/ohbf/ohbf/internal/keylock"

// The assembly reads these, to find a key's lock.
const (
	lockMultiplier = keylock.Multiplier //nolint:unused
	lockShift      = 64 - keylock.Bits  //nolint:unused
)

func (t *table) variants() (finding, marking variant) { return t.finding, t.marking }

//go:noescape
func entriesForC(entries *Entries)

//go:noescape
func addBytes(d *Direct, key *byte, n int) uint8

//go:noescape
func containsBytes(d *Direct, key *byte, n int) uint8

//go:noescape
func testAndAddBytes(d *Direct, key *byte, n int) uint8

//go:noescape
func addInteger(d *Direct, key uint64) uint8

//go:noescape
func containsInteger(d *Direct, key uint64) uint8

//go:noescape
func testAndAddInteger(d *Direct, key uint64) uint8

//go:noescape
func addHash(d *Direct, key *uint64) uint8

//go:noescape
func containsHash(d *Direct, key *uint64) uint8

//go:noescape
func testAndAddHash(d *Direct, key *uint64) uint8
