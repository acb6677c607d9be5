package main

import "C"

import "structs"

// Every pointer crosses into Go as an integer. A handle is no address at all,
// and Rust's empty slices point into the first page: the Go runtime aborts on
// finding either in a pointer variable. The comment gives the type in C.
type (
	handle      uintptr // ohbf_filter *
	constHandle uintptr // const ohbf_filter *
	handleOut   uintptr // ohbf_filter **
	optionsIn   uintptr // const ohbf_options *
	keysIn      uintptr // const ohbf_keys *
	infoOut     uintptr // ohbf_info *
	bytesIn     uintptr // const void *
	bytesOut    uintptr // void *
	cString     uintptr // const char *
	wordsIn     uintptr // const uint64_t *
	wordsOut    uintptr // uint64_t *
	boolsOut    uintptr // bool *
	doubleOut   uintptr // double *
	readFn      uintptr // ohbf_read_fn
	writeFn     uintptr // ohbf_write_fn
	size        uintptr // size_t
	status      int32   // ohbf_status
	answer      int32   // int
)

// What a call returns. The numbers never change; later versions may add more.
const (
	OHBF_OK                   = 0
	OHBF_ERR_INVALID_ARGUMENT = -1  // NULL, malformed, or past a limit
	OHBF_ERR_NOT_COPRIME      = -2  // two sizes share a factor
	OHBF_ERR_OUT_OF_MEMORY    = -3  // the system refused the memory
	OHBF_ERR_MISMATCH         = -4  // two filters, or a file and the options, differ
	OHBF_ERR_CORRUPT          = -5  // not a whole, undamaged filter
	OHBF_ERR_UNSUPPORTED      = -6  // needs a later version of the library
	OHBF_ERR_EXTERNAL_HASH    = -7  // the filter takes the caller's hashes
	OHBF_ERR_IO               = -8  // a file or stream failed; see ohbf_last_errno
	OHBF_ERR_BAD_HANDLE       = -9  // the filter is NULL, freed or never existed
	OHBF_ERR_FORKED           = -10 // the library could not restart after fork
	OHBF_ERR_INTERNAL         = -11 // a bug in the library
)

// Layouts.
const (
	OHBF_LAYOUT_PARTITIONED = 1 // the least memory, and any rate
	OHBF_LAYOUT_BLOCKED     = 2 // one cache line a key: the fastest; rates from 1e-6
)

// Hashes.
const (
	OHBF_HASH_BLAKE2B  = 1 // the default for the partitioned layout
	OHBF_HASH_XXH3     = 2 // the default for the blocked layout
	OHBF_HASH_EXTERNAL = 3 // the caller's, through the _hash calls
)

// Flags for ohbf_options.
const (
	OHBF_CONCURRENT    = 1 // any mix of threads may use the handle
	OHBF_SKIP_CHECKSUM = 2 // verify a saved filter's header, but not its bits
)

// The most partitions in a filter, and the most lanes in an external hash.
const (
	OHBF_MAX_K     = 64
	OHBF_MAX_LANES = 64
)

// How to make or load a filter. Start from OHBF_OPTIONS_INIT; a field left at 0
// takes its default. When loading or copying, a layout, hash, seed or blocks
// that is not 0 must match the filter's, and an external hash must be named.
// A copy keeps the original's threads unless given its own; a file does not keep it.
type ohbf_options struct {
	_           structs.HostLayout
	struct_size uint32 // sizeof(ohbf_options), so that the struct can grow
	flags       uint32 // OHBF_CONCURRENT, OHBF_SKIP_CHECKSUM
	layout      uint32 // OHBF_LAYOUT_*
	hash        uint32 // OHBF_HASH_*
	seed        uint64 // the hash's seed, saved with the filter
	blocks      uint64 // for ohbf_from_sizes; implies the blocked layout
	threads     uint64 // the most cores that one large batch may use: 1 by default, 256 at most
}

// A filter's parameters. Start from OHBF_INFO_INIT.
type ohbf_info struct {
	_             structs.HostLayout
	struct_size   uint32             // sizeof(ohbf_info), so that the struct can grow
	flags         uint32             // OHBF_CONCURRENT or 0
	layout        uint32             // OHBF_LAYOUT_*
	hash          uint32             // OHBF_HASH_*
	seed          uint64             // 0 for none
	blocks        uint64             // 0 when partitioned
	bit_count     uint64             // the length of the bit array
	byte_count    uint64             // the same, rounded up to bytes
	rate          float64            // predicted at capacity (ohbf_plan) or at len (ohbf_describe)
	digest_size   uint16             // bytes of hash a key; 0 for an external hash
	digest_capped uint16             // 1 if the sizes call for more than BLAKE2b's 64 bytes
	k             uint32             // how many of sizes are used
	sizes         [OHBF_MAX_K]uint64 // the partitions' sizes, in bits
}

// A key somewhere in memory. data may be NULL if len is 0.
type ohbf_slice struct {
	_    structs.HostLayout
	data bytesIn
	len  size
}

// The kinds of batch, by what ohbf_keys.data points to.
const (
	OHBF_KEYS_U64       = 1 // count uint64_t or int64_t
	OHBF_KEYS_FIXED     = 2 // count keys of width bytes
	OHBF_KEYS_PACKED32  = 3 // bytes; key i is from offsets[i] up to offsets[i + 1]
	OHBF_KEYS_PACKED64  = 4 // the same, with 64-bit offsets
	OHBF_KEYS_SLICES    = 5 // count ohbf_slice
	OHBF_KEYS_HASHES    = 6 // count external hashes, of width uint64_t each
	OHBF_KEYS_PADDED    = 7 // as FIXED, less each key's trailing zero bytes
	OHBF_KEYS_SEPARATED = 8 // count keys with one separator byte between each two
)

// A batch of keys, which is read where it lies. The ohbf_keys_* functions below
// fill one in. Integers, offsets and slices must be aligned for their types.
type ohbf_keys struct {
	_         structs.HostLayout
	kind      uint32  // OHBF_KEYS_*
	separator uint32  // SEPARATED only
	count     size    // the number of keys
	data      bytesIn // may be NULL if it has no bytes
	data_len  size    // PACKED and SEPARATED only: the bytes in data
	width     size    // FIXED, PADDED and HASHES only
	offsets   bytesIn // PACKED only: count + 1 of them, signed or not
}
