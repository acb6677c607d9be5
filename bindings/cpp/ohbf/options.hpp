// The options that make a filter, and the parameters that describe one. Part of <ohbf.hpp>.
#ifndef OHBF_OPTIONS_HPP
#define OHBF_OPTIONS_HPP

#include <ohbf.h>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "error.hpp"
#include "key_format.hpp"
#include "traits.hpp"

namespace ohbf {

enum class layout : std::uint32_t {
  partitioned = OHBF_LAYOUT_PARTITIONED,
  blocked = OHBF_LAYOUT_BLOCKED
};

enum class hash : std::uint32_t {
  blake2b = OHBF_HASH_BLAKE2B,
  xxh3 = OHBF_HASH_XXH3,
  external = OHBF_HASH_EXTERNAL
};

enum class kind : std::uint32_t {
  plain = OHBF_KIND_PLAIN,
  counting = OHBF_KIND_COUNTING,
  expiring = OHBF_KIND_EXPIRING,
  growing = OHBF_KIND_GROWING // plain, with strict growth
};

// What a filter does when it gets more keys than its capacity.
enum class growth : std::uint32_t {
  default_ = 0,         // it grows, and keeps under 1.5 times its rate
  strict = OHBF_STRICT, // it keeps under the rate itself, and takes more memory from the start
  fixed = OHBF_FIXED    // its memory stays as it is, and its rate climbs
};

// How to make, load or copy a filter: ohbf::options().layout(ohbf::layout::blocked).seed(7).
class OHBF_NODISCARD options {
public:
  options layout(ohbf::layout value) const noexcept { return with(&ohbf_options::layout, value); }
  options hash(ohbf::hash value) const noexcept { return with(&ohbf_options::hash, value); }
  options seed(std::uint64_t value) const noexcept { return with(&ohbf_options::seed, value); }
  options blocks(std::uint64_t value) const noexcept { return with(&ohbf_options::blocks, value); }
  options key_format(ohbf::key_format value) const noexcept {
    return with(&ohbf_options::key_format, value.form())
        .with(&ohbf_options::window, value.window());
  }
  // Lets one large batch use up to this many threads. 0 is 1, or for a copy the original's number.
  options threads(std::uint64_t value) const noexcept {
    return with(&ohbf_options::threads, value);
  }
  // Writers take turns by default. With this they write at the same time.
  options concurrent(bool on = true) const noexcept { return flag(OHBF_CONCURRENT, on); }
  // Promises that no two threads write at once, which saves the turn.
  options single_writer(bool on = true) const noexcept { return flag(OHBF_SINGLE_WRITER, on); }
  // See ohbf::growth.
  options fixed(bool on = true) const noexcept { return flag(OHBF_FIXED, on); }
  options strict(bool on = true) const noexcept { return flag(OHBF_STRICT, on); }
  options skip_checksum(bool on = true) const noexcept { return flag(OHBF_SKIP_CHECKSUM, on); }
  options kind(ohbf::kind value) const noexcept { return with(&ohbf_options::kind, value); }
  // Makes an expiring filter. The library takes 0 for none, so 1 ns, which it refuses, stands in
  // for a ttl that is not positive.
  options ttl(std::chrono::nanoseconds value) const noexcept {
    return with(&ohbf_options::ttl_ns, value.count() > 0 ? value.count() : 1);
  }
  // An expiring filter's time then starts at 1970, and moves only by filter::advance.
  options manual_clock(bool on = true) const noexcept { return flag(OHBF_MANUAL_CLOCK, on); }
  // Makes filter::open attach to a live file. See filter::share.
  options shared(bool on = true) const noexcept { return flag(OHBF_SHARED, on); }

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
  double expected_fp_rate; // at capacity from plan, and at len() from filter::describe
  std::size_t digest_size;
  bool digest_capped, concurrent, single_writer;
  std::uint64_t blocks_per_key;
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
          (raw.flags & OHBF_CONCURRENT) != 0,
          (raw.flags & OHBF_SINGLE_WRITER) != 0,
          raw.blocks_per_key};
}

} // namespace detail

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

} // namespace ohbf

#endif
