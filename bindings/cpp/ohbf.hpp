// ohbf for C++11 and later: a header-only wrapper of ohbf.h. MIT licence.
//
//   ohbf::filter f(100000, 0.01);
//   f.add("alice");
//   f.add_many(std::vector<int>{1, 2, 3});
//   if (f.contains("alice")) std::puts("probably there");
//
// A failure throws ohbf::error. The rules for threads and forks, and the details of each
// operation, are those of the function with the same name in ohbf.h.
#ifndef OHBF_HPP
#define OHBF_HPP

#include <ohbf.h>

#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <exception>
#include <initializer_list>
#include <istream>
#include <iterator>
#include <memory>
#include <ostream>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#if __cplusplus >= 202002L
#include <span>
#endif

namespace ohbf {

// What a failed call throws. what() names the cause.
class error : public std::runtime_error {
public:
  error(ohbf_status status, const std::string &message, int error_number = 0)
      : std::runtime_error(message), status_(status), error_number_(error_number) {}

  // One of OHBF_ERR_*.
  ohbf_status status() const noexcept { return status_; }
  // The errno behind the failure, or 0.
  int error_number() const noexcept { return error_number_; }

private:
  ohbf_status status_;
  int error_number_;
};

namespace detail {

inline int check(int result) {
  if (result < 0) throw error(result, ohbf_last_error(), ohbf_last_errno());
  return result;
}

[[noreturn]] inline void refuse(const std::string &cause) {
  throw error(OHBF_ERR_INVALID_ARGUMENT, "ohbf: invalid argument: " + cause);
}

template <bool Condition> using require = typename std::enable_if<Condition, int>::type;

template <class T, class... Others> struct is_one_of : std::false_type {};
template <class T, class First, class... Others>
struct is_one_of<T, First, Others...>
    : std::integral_constant<bool,
                             std::is_same<T, First>::value || is_one_of<T, Others...>::value> {};

// Leaves out bool and the character types: 'a' looks like text, and its sign varies by platform.
template <class T>
using is_integer = is_one_of<T, signed char, unsigned char, short, unsigned short, int, unsigned,
                             long, unsigned long, long long, unsigned long long>;

template <class T> struct is_word {
  static constexpr bool value = is_integer<T>::value && sizeof(T) == 8;
};

template <class T> struct is_byte {
  static constexpr bool value = sizeof(T) == 1 && !std::is_same<T, bool>::value;
};

template <template <class> class Kind, class T, require<std::is_object<T>::value> = 0>
std::integral_constant<bool, Kind<T>::value> array_of(const T *, std::size_t);
template <template <class> class Kind, class Container>
auto test_holds(const Container *c) -> decltype(detail::array_of<Kind>(c->data(), c->size()));
template <template <class> class Kind> std::false_type test_holds(...);

// Whether Container has data() and size(), and elements of the given Kind.
template <class Container, template <class> class Kind>
using holds = decltype(detail::test_holds<Kind>(std::declval<const Container *>()));

} // namespace detail

// A key, as a call sees it: text, bytes or an integer. Like a string_view, it does not own the
// bytes. Floats, bools, characters and pointers do not convert.
class key {
public:
  key(const void *data, std::size_t size) : data_(data), size_(size) {
    if (!data && size) detail::refuse("the key is NULL");
  }

  // Text, up to its first NUL.
  key(const char *text) : key(text, text ? std::strlen(text) : 1) {}
  key(std::nullptr_t) = delete;

  // A string, string_view, or a vector, array or span of bytes.
  template <class Bytes, detail::require<detail::holds<Bytes, detail::is_byte>::value> = 0>
  key(const Bytes &bytes) : key(bytes.data(), bytes.size()) {}

  // An integer is the same key in every type that can hold it.
  template <class Integer, detail::require<detail::is_integer<Integer>::value> = 0>
  key(Integer integer) noexcept : data_(nullptr), size_(8) {
    const auto bits = static_cast<std::uint64_t>(integer);
    for (unsigned i = 0; i < 8; i++) integer_[i] = static_cast<unsigned char>(bits >> 8 * i);
  }

  const void *data() const noexcept { return data_ ? data_ : integer_; }
  std::size_t size() const noexcept { return size_; }

private:
  const void *data_;
  std::size_t size_;
  unsigned char integer_[8] = {};
};

// An external hash: 1 to 64 lanes, least significant first. It does not own them.
class lanes {
public:
  lanes(const std::uint64_t *data, std::size_t size) : data_(data), size_(size) {
    if (!data && size) detail::refuse("the hash is NULL");
  }

  // A hash of one lane.
  template <class Integer, detail::require<detail::is_integer<Integer>::value> = 0>
  lanes(Integer hash) noexcept : size_(1), only_(static_cast<std::uint64_t>(hash)) {}

  // A vector, array or span of 64-bit integers.
  template <class Words, detail::require<detail::holds<Words, detail::is_word>::value> = 0>
  lanes(const Words &container)
      : lanes(reinterpret_cast<const std::uint64_t *>(container.data()), container.size()) {}

  const std::uint64_t *data() const noexcept { return data_ ? data_ : &only_; }
  std::size_t size() const noexcept { return size_; }

private:
  const std::uint64_t *data_ = nullptr;
  std::size_t size_;
  std::uint64_t only_ = 0;
};

// A batch of keys that is read where it lies. See ohbf_keys for the kinds.
class keys {
public:
  // A vector, array or span of 64-bit integers.
  template <class Words, detail::require<detail::holds<Words, detail::is_word>::value> = 0>
  keys(const Words &container) noexcept : keys(integers(container.data(), container.size())) {}

  template <class Word, detail::require<detail::is_word<Word>::value> = 0>
  static keys integers(const Word *data, std::size_t count) noexcept {
    return keys(ohbf_keys_u64(reinterpret_cast<const std::uint64_t *>(data), count));
  }
  static keys fixed(const void *data, std::size_t width, std::size_t count) noexcept {
    return keys(ohbf_keys_fixed(data, width, count));
  }
  static keys padded(const void *data, std::size_t width, std::size_t count) noexcept {
    return keys(ohbf_keys_padded(data, width, count));
  }
  // Key i is from offsets[i] up to offsets[i + 1]. Offsets have 32 or 64 bits, signed or not.
  template <class Offset,
            detail::require<detail::is_integer<Offset>::value && sizeof(Offset) >= 4> = 0>
  static keys packed(const void *data, std::size_t size, const Offset *offsets,
                     std::size_t count) noexcept {
    const std::uint32_t kind = sizeof(Offset) == 4 ? OHBF_KEYS_PACKED32 : OHBF_KEYS_PACKED64;
    return keys(ohbf_keys{kind, 0, count, data, size, 0, offsets});
  }
  static keys separated(const void *data, std::size_t size, char separator,
                        std::size_t count) noexcept {
    return keys(ohbf_keys_separated(data, size, static_cast<unsigned char>(separator), count));
  }
  static keys slices(const ohbf_slice *data, std::size_t count) noexcept {
    return keys(ohbf_keys_slices(data, count));
  }
  static keys hashes(const std::uint64_t *data, std::size_t width, std::size_t count) noexcept {
    return keys(ohbf_keys_hashes(data, width, count));
  }

  std::size_t size() const noexcept { return raw_.count; }
  const ohbf_keys *get() const noexcept { return &raw_; }

private:
  explicit keys(const ohbf_keys &raw) noexcept : raw_(raw) {}
  ohbf_keys raw_;
};

enum class layout : std::uint32_t {
  partitioned = OHBF_LAYOUT_PARTITIONED,
  blocked = OHBF_LAYOUT_BLOCKED
};

enum class hash : std::uint32_t {
  blake2b = OHBF_HASH_BLAKE2B,
  xxh3 = OHBF_HASH_XXH3,
  external = OHBF_HASH_EXTERNAL
};

// How to make or load a filter: ohbf::options().layout(ohbf::layout::blocked).seed(7).
class options {
public:
  options layout(ohbf::layout value) const noexcept { return with(&ohbf_options::layout, value); }
  options hash(ohbf::hash value) const noexcept { return with(&ohbf_options::hash, value); }
  options seed(std::uint64_t value) const noexcept { return with(&ohbf_options::seed, value); }
  options blocks(std::uint64_t value) const noexcept { return with(&ohbf_options::blocks, value); }
  options concurrent(bool on = true) const noexcept { return flag(OHBF_CONCURRENT, on); }
  options skip_checksum(bool on = true) const noexcept { return flag(OHBF_SKIP_CHECKSUM, on); }

  const ohbf_options *get() const noexcept { return &raw_; }

private:
  template <class Field, class Value>
  options with(Field ohbf_options::*field, Value value) const noexcept {
    options changed = *this;
    changed.raw_.*field = static_cast<Field>(value);
    return changed;
  }
  options flag(std::uint32_t bit, bool on) const noexcept {
    return with(&ohbf_options::flags, on ? raw_.flags | bit : raw_.flags & ~bit);
  }

  ohbf_options raw_ = OHBF_OPTIONS_INIT;
};

// A filter's parameters. See ohbf_info.
struct info {
  ohbf::layout layout;
  ohbf::hash hash;
  std::uint64_t seed;
  std::vector<std::uint64_t> sizes;
  std::uint64_t blocks, bit_count, byte_count;
  double rate;
  std::size_t digest_size;
  bool digest_capped, concurrent;
};

// Where a key's bits lie: its block (0 when partitioned), and its bit in each partition.
struct location {
  std::uint64_t block;
  std::vector<std::uint64_t> positions;
};

namespace detail {

inline info convert(const ohbf_info &raw) {
  return {static_cast<layout>(raw.layout),
          static_cast<hash>(raw.hash),
          raw.seed,
          std::vector<std::uint64_t>(raw.sizes, raw.sizes + raw.k),
          raw.blocks,
          raw.bit_count,
          raw.byte_count,
          raw.rate,
          raw.digest_size,
          raw.digest_capped != 0,
          (raw.flags & OHBF_CONCURRENT) != 0};
}

inline const char *c_path(const std::string &path) {
  if (path.find('\0') != std::string::npos) refuse("the path contains a NUL");
  return path.c_str();
}

// Chunks hold copies, since a range may reuse its element's storage at each step.
constexpr std::size_t chunk_keys = 4096, chunk_bytes = 128 << 10;

struct integer_chunk {
  std::vector<std::uint64_t> integers;

  template <class Integer> void push(Integer integer) {
    integers.push_back(static_cast<std::uint64_t>(integer));
  }
  bool full() const { return integers.size() == chunk_keys; }
  keys view() const { return integers; }
  void clear() { integers.clear(); }
};

struct byte_chunk {
  std::string bytes;
  std::vector<std::size_t> offsets = std::vector<std::size_t>(1);

  void push(const key &k) {
    bytes.append(static_cast<const char *>(k.data()), k.size());
    offsets.push_back(bytes.size());
  }
  bool full() const { return offsets.size() > chunk_keys || bytes.size() >= chunk_bytes; }
  keys view() const {
    return keys::packed(bytes.data(), bytes.size(), offsets.data(), offsets.size() - 1);
  }
  void clear() {
    bytes.clear();
    offsets.resize(1);
  }
};

template <class Range>
using element = typename std::decay<decltype(*std::begin(std::declval<Range &>()))>::type;

// Calls use on the range's keys, in order: at once if they can be read in place, else in chunks.
template <class Range, class Use, require<std::is_convertible<Range &, keys>::value> = 0>
void each_batch(Range &range, Use use) {
  use(range);
}

template <class Range, class Use, require<!std::is_convertible<Range &, keys>::value> = 0>
void each_batch(Range &range, Use use) {
  static_assert(std::is_convertible<element<Range>, key>::value,
                "ohbf: a batch is a range of text, bytes or integers; floats, bools and "
                "characters are not keys");
  typename std::conditional<is_integer<element<Range>>::value, integer_chunk, byte_chunk>::type
      chunk;
  for (auto &&each : range) {
    chunk.push(each);
    if (chunk.full()) {
      use(chunk.view());
      chunk.clear();
    }
  }
  use(chunk.view());
}

// Runs an iostream behind a C callback. An exception cannot pass through the library, so it
// waits here until the call has returned.
template <class Stream> struct bridge {
  explicit bridge(Stream &s) : stream(s) {}

  template <class Move> static std::ptrdiff_t run(void *context, Move move) noexcept {
    bridge &self = *static_cast<bridge *>(context);
    try {
      errno = 0;
      return move(self.stream);
    } catch (...) {
      self.thrown = std::current_exception();
      return -1;
    }
  }

  void finish(ohbf_status status) const {
    if (thrown) std::rethrow_exception(thrown);
    check(status);
  }

  Stream &stream;
  std::exception_ptr thrown;
};

inline std::ptrdiff_t read_stream(void *context, void *out, std::size_t size) noexcept {
  return bridge<std::istream>::run(context, [=](std::istream &in) -> std::ptrdiff_t {
    in.read(static_cast<char *>(out), static_cast<std::streamsize>(size));
    return in.bad() || (in.fail() && !in.eof()) ? -1 : in.gcount();
  });
}

inline std::ptrdiff_t write_stream(void *context, const void *data, std::size_t size) noexcept {
  return bridge<std::ostream>::run(context, [=](std::ostream &out) -> std::ptrdiff_t {
    out.write(static_cast<const char *>(data), static_cast<std::streamsize>(size));
    return out ? static_cast<std::ptrdiff_t>(size) : -1;
  });
}

} // namespace detail

// A Bloom filter. Copying it copies the bits. A filter that was moved from throws
// OHBF_ERR_BAD_HANDLE until it is assigned to.
class filter {
public:
  // An empty filter that holds capacity keys at a false-positive rate.
  filter(std::uint64_t capacity, double rate, const options &how = options()) {
    detail::check(ohbf_new(capacity, rate, how.get(), &handle_));
  }

  // An empty filter with these pairwise coprime partition sizes.
  static filter from_sizes(const std::vector<std::uint64_t> &sizes,
                           const options &how = options()) {
    return make(ohbf_from_sizes, how, sizes.data(), sizes.size());
  }

  // Takes over a handle from the C API.
  explicit filter(ohbf_filter *handle) noexcept : handle_(handle) {}

  filter(const filter &other) : filter(other.copy()) {}
  filter(filter &&other) noexcept : handle_(other.release()) {}
  filter &operator=(filter other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~filter() {
    if (handle_) ohbf_free(handle_);
  }

  ohbf_filter *get() noexcept { return handle_; }
  const ohbf_filter *get() const noexcept { return handle_; }
  // Gives up the handle, which the caller then frees.
  ohbf_filter *release() noexcept {
    ohbf_filter *handle = handle_;
    handle_ = nullptr;
    return handle;
  }

  // ---- Single keys ----

  void add(key k) { detail::check(ohbf_add(handle_, k.data(), k.size())); }
  bool contains(key k) const {
    return detail::check(ohbf_contains(handle_, k.data(), k.size())) != 0;
  }
  // Adds the key, and returns whether it was there already.
  bool test_and_add(key k) { return ask<bool>(ohbf_test_and_add, k.data(), k.size()); }

  // A filter with an external hash takes these, and keys::hashes, in place of keys.
  void add_hash(lanes h) { detail::check(ohbf_add_hash(handle_, h.data(), h.size())); }
  bool contains_hash(lanes h) const {
    return detail::check(ohbf_contains_hash(handle_, h.data(), h.size())) != 0;
  }
  bool test_and_add_hash(lanes h) { return ask<bool>(ohbf_test_and_add_hash, h.data(), h.size()); }

  // ---- Batches: an ohbf::keys, a braced list, or any range of things that convert to key ----

  template <class Range = std::initializer_list<key>> void add_many(Range &&range) {
    detail::each_batch(
        range, [this](const keys &batch) { detail::check(ohbf_add_many(handle_, batch.get())); });
  }
  template <class Range = std::initializer_list<key>>
  std::vector<bool> contains_many(Range &&range) const {
    return answers(ohbf_contains_many, range);
  }
  template <class Range = std::initializer_list<key>>
  std::vector<bool> test_and_add_many(Range &&range) {
    return answers(ohbf_test_and_add_many, range);
  }

  // These allocate nothing. out has room for batch.size() answers.
  void contains_many(const keys &batch, bool *out) const {
    detail::check(ohbf_contains_many(handle_, batch.get(), out));
  }
  void test_and_add_many(const keys &batch, bool *out) {
    detail::check(ohbf_test_and_add_many(handle_, batch.get(), out));
  }
#if __cplusplus >= 202002L
  template <std::size_t N> void contains_many(const keys &batch, std::span<bool, N> out) const {
    contains_many(batch, room_for(batch, out));
  }
  template <std::size_t N> void test_and_add_many(const keys &batch, std::span<bool, N> out) {
    test_and_add_many(batch, room_for(batch, out));
  }
#endif

  // ---- Looking inside ----

  info describe() const {
    ohbf_info raw = OHBF_INFO_INIT;
    detail::check(ohbf_describe(handle_, &raw));
    return detail::convert(raw);
  }
  // The number of adds, duplicates included.
  std::uint64_t len() const { return ask<std::uint64_t>(ohbf_len); }
  double expected_fp_rate() const { return ask<double>(ohbf_expected_fp_rate); }
  double fill_ratio() const { return ask<double>(ohbf_fill_ratio); }
  double current_fp_rate() const { return ask<double>(ohbf_current_fp_rate); }
  double approx_count() const { return ask<double>(ohbf_approx_count); }

  location locate(key k) const { return locate_with(ohbf_positions, k); }
  location locate_hash(lanes h) const { return locate_with(ohbf_positions_hash, h); }
  std::vector<std::uint64_t> positions(key k) const { return locate(k).positions; }
  std::vector<std::uint64_t> positions_hash(lanes h) const { return locate_hash(h).positions; }

  // A copy of the bit array. Bit i is bit i % 8 of byte i / 8.
  std::vector<unsigned char> bits() const {
    std::vector<unsigned char> out(static_cast<std::size_t>(describe().byte_count));
    read_bits(0, out.data(), out.size());
    return out;
  }
  void read_bits(std::uint64_t offset, void *out, std::size_t size) const {
    detail::check(ohbf_read_bits(handle_, offset, out, size));
  }

  // ---- Whole filters ----

  filter &operator|=(const filter &other) {
    detail::check(ohbf_union(handle_, other.handle_));
    return *this;
  }
  filter &operator&=(const filter &other) {
    detail::check(ohbf_intersect(handle_, other.handle_));
    return *this;
  }
  friend filter operator|(filter a, const filter &b) { return std::move(a |= b); }
  friend filter operator&(filter a, const filter &b) { return std::move(a &= b); }
  friend bool operator==(const filter &a, const filter &b) {
    return a.ask<bool>(ohbf_equal, b.handle_);
  }
  friend bool operator!=(const filter &a, const filter &b) { return !(a == b); }

  filter copy(const options &how = options()) const { return make(ohbf_copy, how, handle_); }
  void clear() { detail::check(ohbf_clear(handle_)); }

  // ---- Saving and loading ----

  void save(const std::string &path) const {
    detail::check(ohbf_save(handle_, detail::c_path(path)));
  }
  static filter load(const std::string &path, const options &how = options()) {
    return make(ohbf_load, how, detail::c_path(path));
  }
  // Maps the file copy-on-write.
  static filter open(const std::string &path, const options &how = options()) {
    return make(ohbf_open, how, detail::c_path(path));
  }

  // Writes the filter and flushes. Whatever the stream throws reaches the caller.
  void save(std::ostream &out) const {
    detail::bridge<std::ostream> bridge(out);
    bridge.finish(ohbf_save_stream(handle_, detail::write_stream, &bridge));
    errno = 0;
    const bool flushed = static_cast<bool>(out.flush());
    const int cause = errno;
    if (!flushed) throw error(OHBF_ERR_IO, "ohbf: flushing the stream failed", cause);
  }
  // Reads one filter, and nothing past it. Whatever the stream throws reaches the caller.
  static filter load(std::istream &in, const options &how = options()) {
    detail::bridge<std::istream> bridge(in);
    filter loaded(nullptr);
    bridge.finish(ohbf_load_stream(detail::read_stream, &bridge, how.get(), &loaded.handle_));
    return loaded;
  }

  std::uint64_t saved_size() const { return ask<std::uint64_t>(ohbf_saved_size); }
  // out has room for size >= saved_size() bytes.
  void to_bytes(void *out, std::size_t size) const {
    detail::check(ohbf_save_buffer(handle_, out, size));
  }
  std::vector<unsigned char> to_bytes() const {
    std::vector<unsigned char> out(static_cast<std::size_t>(saved_size()));
    to_bytes(out.data(), out.size());
    return out;
  }
  static filter from_bytes(const void *data, std::size_t size, const options &how = options()) {
    return make(ohbf_load_buffer, how, data, size);
  }
  template <class Bytes, detail::require<detail::holds<Bytes, detail::is_byte>::value> = 0>
  static filter from_bytes(const Bytes &bytes, const options &how = options()) {
    return from_bytes(bytes.data(), bytes.size(), how);
  }

private:
  template <class Function, class... Arguments>
  static filter make(Function function, const options &how, Arguments... arguments) {
    filter made(nullptr);
    detail::check(function(arguments..., how.get(), &made.handle_));
    return made;
  }

  template <class Answer, class Function, class... Arguments>
  Answer ask(Function function, Arguments... arguments) const {
    Answer answer{};
    detail::check(function(handle_, arguments..., &answer));
    return answer;
  }

  template <class Function, class Range>
  std::vector<bool> answers(Function function, Range &range) const {
    std::vector<bool> all;
    detail::each_batch(range, [&](const keys &batch) {
      const std::unique_ptr<bool[]> some(new bool[batch.size()]);
      detail::check(function(handle_, batch.get(), some.get()));
      all.insert(all.end(), some.get(), some.get() + batch.size());
    });
    return all;
  }

  template <class Function, class View>
  location locate_with(Function function, const View &view) const {
    location found{0, describe().sizes};
    detail::check(function(handle_, view.data(), view.size(), found.positions.data(),
                           found.positions.size(), &found.block));
    return found;
  }

#if __cplusplus >= 202002L
  static bool *room_for(const keys &batch, std::span<bool> out) {
    if (out.size() < batch.size()) detail::refuse("out is shorter than the batch");
    return out.data();
  }
#endif

  ohbf_filter *handle_ = nullptr;
};

// Describes the filter that these arguments make, without allocating it.
inline info plan(std::uint64_t capacity, double rate, const options &how = options()) {
  ohbf_info raw = OHBF_INFO_INIT;
  detail::check(ohbf_plan(capacity, rate, how.get(), &raw));
  return detail::convert(raw);
}

// The k consecutive primes whose sum is nearest bits.
inline std::vector<std::uint64_t> choose_partitions(std::uint64_t bits, std::size_t k) {
  std::uint64_t sizes[OHBF_MAX_K];
  detail::check(ohbf_choose_partitions(bits, k, sizes));
  return std::vector<std::uint64_t>(sizes, sizes + k);
}

// "portable", "avx2" or "avx512".
inline const char *kernel() noexcept { return ohbf_kernel(); }

// The version of the library, such as "0.1.0".
inline const char *version() noexcept { return ohbf_version(); }

} // namespace ohbf

#endif
