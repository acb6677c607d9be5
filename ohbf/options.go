package ohbf

import "fmt"

// Layout is the arrangement of a filter's bits.
type Layout uint8

// The layouts. Their numbers are the ones stored in files.
const (
	// Partitioned spreads a key over k partitions of the whole array. It takes
	// the least memory and reaches any rate. It is the default.
	Partitioned Layout = 1
	// Blocked partitions each 64-byte block, and puts a key in one block. It is
	// the fastest, for rates down to 1e-6.
	Blocked Layout = 2
)

func (l Layout) String() string {
	switch l {
	case Partitioned:
		return "partitioned"
	case Blocked:
		return "blocked"
	}
	return fmt.Sprintf("Layout(%d)", uint8(l))
}

func (l Layout) known() bool { return l == Partitioned || l == Blocked }

// Hash is the function that a filter applies to keys.
type Hash uint8

// The hashes. Their numbers are the ones stored in files.
const (
	// BLAKE2b is the default for [Partitioned]. With a secret seed, keys cannot
	// be chosen to collide.
	BLAKE2b Hash = 1
	// XXH3 is XXH3-64, the default for [Blocked]. It is fast, and makes no
	// promise against an adversary.
	XXH3 Hash = 2
	// External leaves hashing to the caller, who uses the Hash methods and
	// [HashKeys]. [Blocked] needs the lowest lane to be uniform in all 64 bits.
	External Hash = 3
)

func (h Hash) String() string {
	switch h {
	case BLAKE2b:
		return "blake2b"
	case XXH3:
		return "xxh3"
	case External:
		return "external"
	}
	return fmt.Sprintf("Hash(%d)", uint8(h))
}

func (h Hash) known() bool { return h >= BLAKE2b && h <= External }

// An Option adjusts how a filter is made or loaded. When loading or cloning,
// the options that describe the bits state what the caller expects, and a
// filter that differs gives [ErrMismatch].
type Option func(*settings)

type settings struct {
	layout     *Layout
	hash       *Hash
	seed       *uint64
	blocks     uint64
	concurrent bool
	unverified bool
}

func settle(options []Option) settings {
	var s settings
	for _, option := range options {
		if option != nil {
			option(&s)
		}
	}
	return s
}

// WithLayout chooses the layout.
func WithLayout(layout Layout) Option { return func(s *settings) { s.layout = &layout } }

// WithHash chooses the hash. A filter with an [External] hash loads only when
// it is named here.
func WithHash(hash Hash) Option { return func(s *settings) { s.hash = &hash } }

// WithSeed seeds the hash; 0 means no seed. The seed is saved with the filter.
func WithSeed(seed uint64) Option { return func(s *settings) { s.seed = &seed } }

// WithBlocks gives [FromSizes] the number of blocks, and implies [Blocked].
func WithBlocks(blocks uint64) Option { return func(s *settings) { s.blocks = blocks } }

// Concurrent lets goroutines add and look up at the same time, at the price of
// atomic writes. No key is lost, and racing test-and-adds report a key as new at
// most once. It belongs to the *Filter, not to the bits, and is not saved.
func Concurrent() Option { return func(s *settings) { s.concurrent = true } }

// SkipChecksum loads or opens a filter without verifying its bits, so that
// [Open] need not read them. The header is always verified.
func SkipChecksum() Option { return func(s *settings) { s.unverified = true } }
