// Package ohbf holds the declarations of release 0.1.0, with no behaviour.
package ohbf

import (
	"errors"
	"io"
)

const Version = "0.1.0"

var (
	ErrInvalidArgument = errors.New("ohbf: invalid argument")
	ErrNotCoprime      = errors.New("ohbf: sizes are not pairwise coprime")
	ErrOutOfMemory     = errors.New("ohbf: out of memory")
	ErrMismatch        = errors.New("ohbf: filters differ")
	ErrCorrupt         = errors.New("ohbf: corrupt filter")
	ErrUnsupported     = errors.New("ohbf: unsupported filter")
	ErrExternalHash    = errors.New("ohbf: the filter uses an external hash")
)

func ChoosePartitions(bits uint64, k int) ([]uint64, error) { panic(0) }
func Kernel() string                                        { panic(0) }

type Filter struct {
	_ [0]func() // not comparable
}

func FromBytes(data []byte, options ...Option) (*Filter, error)             { panic(0) }
func FromSizes(sizes []uint64, options ...Option) (*Filter, error)          { panic(0) }
func Load(path string, options ...Option) (*Filter, error)                  { panic(0) }
func New(capacity uint64, rate float64, options ...Option) (*Filter, error) { panic(0) }
func Open(path string, options ...Option) (*Filter, error)                  { panic(0) }
func Read(r io.Reader, options ...Option) (*Filter, error)                  { panic(0) }
func (f *Filter) Add(key []byte)                                            { panic(0) }
func (f *Filter) AddHash(lanes ...uint64)                                   { panic(0) }
func (f *Filter) AddMany(keys Keys)                                         { panic(0) }
func (f *Filter) AddString(key string)                                      { panic(0) }
func (f *Filter) AddUint64(key uint64)                                      { panic(0) }
func (f *Filter) ApproxCount() float64                                      { panic(0) }
func (f *Filter) BitCount() uint64                                          { panic(0) }
func (f *Filter) Bits() *io.SectionReader                                   { panic(0) }
func (f *Filter) Block(key []byte) uint64                                   { panic(0) }
func (f *Filter) BlockCount() uint64                                        { panic(0) }
func (f *Filter) BlockHash(lanes ...uint64) uint64                          { panic(0) }
func (f *Filter) Clear()                                                    { panic(0) }
func (f *Filter) Clone(options ...Option) (*Filter, error)                  { panic(0) }
func (f *Filter) Close() error                                              { panic(0) }
func (f *Filter) Contains(key []byte) (present bool)                        { panic(0) }
func (f *Filter) ContainsHash(lanes ...uint64) bool                         { panic(0) }
func (f *Filter) ContainsMany(keys Keys, out []bool)                        { panic(0) }
func (f *Filter) ContainsString(key string) bool                            { panic(0) }
func (f *Filter) ContainsUint64(key uint64) bool                            { panic(0) }
func (f *Filter) CurrentFPRate() float64                                    { panic(0) }
func (f *Filter) DigestCapped() bool                                        { panic(0) }
func (f *Filter) DigestSize() int                                           { panic(0) }
func (f *Filter) Equal(other *Filter) bool                                  { panic(0) }
func (f *Filter) ExpectedFPRate() float64                                   { panic(0) }
func (f *Filter) FillRatio() float64                                        { panic(0) }
func (f *Filter) Hash() Hash                                                { panic(0) }
func (f *Filter) Intersect(other *Filter) error                             { panic(0) }
func (f *Filter) IsConcurrent() bool                                        { panic(0) }
func (f *Filter) Layout() Layout                                            { panic(0) }
func (f *Filter) Len() uint64                                               { panic(0) }
func (f *Filter) MarshalBinary() ([]byte, error)                            { panic(0) }
func (f *Filter) Positions(key []byte) []uint64                             { panic(0) }
func (f *Filter) PositionsHash(lanes ...uint64) []uint64                    { panic(0) }
func (f *Filter) ReadFrom(r io.Reader) (int64, error)                       { panic(0) }
func (f *Filter) Save(path string) error                                    { panic(0) }
func (f *Filter) SavedSize() uint64                                         { panic(0) }
func (f *Filter) Seed() uint64                                              { panic(0) }
func (f *Filter) Sizes() []uint64                                           { panic(0) }
func (f *Filter) String() string                                            { panic(0) }
func (f *Filter) TestAndAdd(key []byte) bool                                { panic(0) }
func (f *Filter) TestAndAddHash(lanes ...uint64) bool                       { panic(0) }
func (f *Filter) TestAndAddMany(keys Keys, out []bool)                      { panic(0) }
func (f *Filter) TestAndAddString(key string) bool                          { panic(0) }
func (f *Filter) TestAndAddUint64(key uint64) bool                          { panic(0) }
func (f *Filter) Union(other *Filter) error                                 { panic(0) }
func (f *Filter) UnmarshalBinary(data []byte) error                         { panic(0) }
func (f *Filter) WriteTo(w io.Writer) (written int64, err error)            { panic(0) }

type Hash uint8

const (
	BLAKE2b  Hash = 1
	XXH3     Hash = 2
	External Hash = 3
)

func (h Hash) String() string { panic(0) }

type Keys struct {
	_ []byte // not comparable
}

func ByteKeys(list [][]byte) Keys                    { panic(0) }
func FixedKeys(data []byte, width int) (Keys, error) { panic(0) }
func HashKeys(hashes []uint64) Keys                  { panic(0) }
func PackedKeys[Offset ~int | ~int32 | ~int64 | ~uint32 | ~uint64](data []byte, offsets []Offset) (Keys, error) {
	panic(0)
}
func StringKeys(list []string) Keys                         { panic(0) }
func Uint64Keys(list []uint64) Keys                         { panic(0) }
func WideHashKeys(hashes []uint64, lanes int) (Keys, error) { panic(0) }
func (k Keys) Len() int                                     { panic(0) }

type Layout uint8

const (
	Partitioned Layout = 1
	Blocked     Layout = 2
)

func (l Layout) String() string { panic(0) }

type Option func(*settings)
type settings struct{ _ uint64 }

func Concurrent() Option              { panic(0) }
func SkipChecksum() Option            { panic(0) }
func WithBlocks(blocks uint64) Option { panic(0) }
func WithHash(hash Hash) Option       { panic(0) }
func WithLayout(layout Layout) Option { panic(0) }
func WithSeed(seed uint64) Option     { panic(0) }

type Sizing struct {
	Layout       Layout
	Hash         Hash
	K            int
	Sizes        []uint64
	Blocks       uint64
	Bits         uint64
	Bytes        uint64
	Rate         float64
	DigestSize   int
	DigestCapped bool
	_            struct{}
}

func Plan(capacity uint64, rate float64, options ...Option) (Sizing, error) { panic(0) }
