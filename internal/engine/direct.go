package engine

import "github.com/ohbf/ohbf/internal/blocked"

// directFor describes a filter to the direct kernels. They exist for the blocked
// layout with XXH3 or an external hash; for other parts, the result takes nothing.
func directFor(h hasher, array arrayProbe, s *storage, locks keyLocks) (none blocked.Direct) {
	p, isBlocked := array.(*blockedProbe)
	if !isBlocked {
		return none
	}
	writes := blocked.Writes{Count: s.tally.first, StripeOffsets: uint16(s.tally.offsets), Locks: locks.table}
	if s.writer == (noWriter{}) {
		writes.Count = nil
	}
	switch h := h.(type) {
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
