package fastmod

// Set is a list of divisors that are applied to the same values.
type Set struct {
	divisors []Divisor
}

// NewSet prepares the divisors, each of which must be at least 2.
func NewSet(divisors []uint64) (*Set, error) {
	s := &Set{divisors: make([]Divisor, len(divisors))}
	for i, m := range divisors {
		if err := s.divisors[i].init(m); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// Len returns the number of divisors.
func (s *Set) Len() int { return len(s.divisors) }

// At returns divisor p.
func (s *Set) At(p int) *Divisor { return &s.divisors[p] }

// Mod sets dst[p] to x modulo divisor p. It panics if dst is too short.
func (s *Set) Mod(dst []uint64, x uint64) {
	countValues(len(dst), 1, 1, len(s.divisors))
	for p := range s.divisors {
		dst[p] = s.divisors[p].Mod(x)
	}
}

// ModWide is [Set.Mod] for a value of any number of lanes.
func (s *Set) ModWide(dst, lanes []uint64) {
	countValues(len(dst), 1, 1, len(s.divisors))
	for p := range s.divisors {
		dst[p] = s.divisors[p].ModWide(lanes)
	}
}

// ModMany sets dst[p*len(src)+i] to src[i] modulo divisor p. The slices must
// not overlap. It panics if dst is too short.
func (s *Set) ModMany(dst, src []uint64) { s.ModWideMany(dst, src, 1) }

// ModWideMany is [Set.ModMany] for the len(src)/lanes planar values in src.
func (s *Set) ModWideMany(dst, src []uint64, lanes int) {
	n := countValues(len(dst), len(src), lanes, len(s.divisors))
	for i := 0; i < n; i += maxRun {
		for p := range s.divisors {
			s.divisors[p].reduce(dst[p*n+i:p*n+min(i+maxRun, n)], src[i:], lanes, n)
		}
	}
}
