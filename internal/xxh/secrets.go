package xxh

// Secrets returns the seed, and the words of XXH3's secret with the seed mixed
// in: one for keys of 4 to 8 bytes, and two for those of 9 to 16. They are what a
// kernel needs to hash as h does.
func (h *Hasher) Secrets() (seed, short, low, high uint64) { return h.seed, h.short, h.low, h.high }
