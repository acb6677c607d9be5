package engine

import "github.com/ohbf/ohbf/internal/blocked"

// directFor describes a filter to the direct kernels. They exist for the blocked
// layout with XXH3 or an external hash; for other parts, the result takes nothing.
func directFor(f *Filter, array arrayProbe, locks keyLocks) (none blocked.Direct) {
	p, isBlocked := array.(*blockedProbe)
	if !isBlocked {
		return none
	}
	writes := blocked.Writes{Count: f.tally.first, StripeOffsets: uint16(f.tally.offsets), Locks: locks.table}
	if f.access == byNone {
		writes.Count = nil
	}
	switch h := f.hasher.(type) {
	case *xxhHasher:
		return p.Direct(&h.Hasher, writes)
	case externalHasher:
		return p.Direct(nil, writes)
	}
	return none
}

// Direct returns the descriptor that C passes to the direct kernels. It is valid
// until the filter is closed.
func (f *Filter) Direct() blocked.Direct { return f.direct }
