package partitioned

// position returns the hash's position within the partition.
func (p partition) position(hash []uint64) uint64 {
	if len(hash) == 1 {
		return p.size.Mod(hash[0])
	}
	return p.size.ModWide(hash)
}

// Add sets the hash's bits.
func (a *Array) Add(hash []uint64) {
	if a.vectors.take(len(hash)) {
		a.vectors.add(a.words, hash, len(hash), 1)
		return
	}
	for _, p := range a.parts {
		a.words.Set(p.start + p.position(hash))
	}
}

// AddAtomic is Add for an array that others are using.
func (a *Array) AddAtomic(hash []uint64) {
	if a.vectors.take(len(hash)) {
		a.vectors.addAtomic(a.words, hash)
		return
	}
	for _, p := range a.parts {
		a.words.SetAtomic(p.start + p.position(hash))
	}
}

// Contains reports whether all the hash's bits are set.
func (a *Array) Contains(hash []uint64) bool {
	if a.vectors.take(len(hash)) {
		if a.uncached {
			return a.vectors.containsUncached(a.words, hash)
		}
		var present [1]bool
		a.vectors.contains(a.words, hash, len(hash), present[:])
		return present[0]
	}
	for _, p := range a.parts {
		if a.words.Bit(p.start+p.position(hash)) == 0 {
			return false
		}
	}
	return true
}

// TestAndAdd is Contains, then Add.
func (a *Array) TestAndAdd(hash []uint64) bool {
	if a.vectors.take(len(hash)) {
		var present [1]bool
		a.vectors.testAndAdd(a.words, hash, len(hash), present[:])
		return present[0]
	}
	all := uint64(1)
	for _, p := range a.parts {
		bit := p.start + p.position(hash)
		all &= a.words.Bit(bit)
		a.words.Set(bit)
	}
	return all == 1
}
