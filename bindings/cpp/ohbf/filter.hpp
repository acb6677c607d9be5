// The filter itself. Part of <ohbf.hpp>.
#ifndef OHBF_FILTER_HPP
#define OHBF_FILTER_HPP

#include <ohbf.h>

#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <istream>
#include <memory>
#include <ostream>
#include <string>
#include <utility>
#include <vector>

#if __cplusplus >= 202002L
#include <span>
#endif

#include "batch.hpp"
#include "error.hpp"
#include "key.hpp"
#include "options.hpp"
#include "stream.hpp"

namespace ohbf {

// Where a key's bits lie: its block (0 when partitioned), and its bit in each partition.
struct location {
  std::uint64_t block;
  std::vector<std::uint64_t> positions;
};

namespace detail {

inline const char *c_path(const std::string &path) {
  if (path.find('\0') != std::string::npos) refuse("the path contains a NUL");
  return path.c_str();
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

  void add(key k) {
    detail::check(k.is_integer_ ? ohbf_add_u64(handle_, k.integer_)
                                : ohbf_add(handle_, k.data_, k.size_));
  }
  bool contains(key k) const {
    return detail::check(k.is_integer_ ? ohbf_contains_u64(handle_, k.integer_)
                                       : ohbf_contains(handle_, k.data_, k.size_)) != 0;
  }
  // Adds the key, and returns whether it was there already.
  bool test_and_add(key k) {
    bool was_present;
    detail::check(k.is_integer_ ? ohbf_test_and_add_u64(handle_, k.integer_, &was_present)
                                : ohbf_test_and_add(handle_, k.data_, k.size_, &was_present));
    return was_present;
  }

  // A filter with an external hash takes these, and keys::hashes, in place of keys.
  void add_hash(lanes h) { detail::check(ohbf_add_hash(handle_, h.data(), h.size())); }
  bool contains_hash(lanes h) const {
    return detail::check(ohbf_contains_hash(handle_, h.data(), h.size())) != 0;
  }
  bool test_and_add_hash(lanes h) {
    bool was_present;
    detail::check(ohbf_test_and_add_hash(handle_, h.data(), h.size(), &was_present));
    return was_present;
  }

  // ---- Batches: an ohbf::keys, a braced list, or any range of things that convert to key ----

  template <class Range = std::initializer_list<key>> void add_many(Range &&range) {
    detail::each_batch(*this, range, [this](const keys &batch) {
      detail::check(ohbf_add_many(handle_, batch.get()));
    });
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
  // The most threads that one large batch uses.
  std::uint64_t threads() const { return ask<std::uint64_t>(ohbf_threads); }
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
  // Calls a C function whose last two parameters are the options and the new handle.
  template <class Function, class... Arguments>
  static filter make(Function function, const options &how, Arguments... arguments) {
    filter made(nullptr);
    detail::check(function(arguments..., how.get(), &made.handle_));
    return made;
  }

  // Calls a C function that takes the handle first, and stores its answer last.
  template <class Answer, class Function, class... Arguments>
  Answer ask(Function function, Arguments... arguments) const {
    Answer answer{};
    detail::check(function(handle_, arguments..., &answer));
    return answer;
  }

  // Calls a C batch function on each part of the range, and joins the answers.
  template <class Function, class Range>
  std::vector<bool> answers(Function function, Range &range) const {
    std::vector<bool> all;
    detail::each_batch(*this, range, [&](const keys &batch) {
      const std::unique_ptr<bool[]> some(new bool[batch.size()]);
      detail::check(function(handle_, batch.get(), some.get()));
      all.insert(all.end(), some.get(), some.get() + batch.size());
    });
    return all;
  }

  template <class Function, class View>
  location locate_with(Function function, const View &view) const {
    location found{0, std::vector<std::uint64_t>(describe().sizes.size())};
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

} // namespace ohbf

#endif
