// The arguments of single calls: one key, or one external hash. Part of <ohbf.hpp>.
#ifndef OHBF_KEY_HPP
#define OHBF_KEY_HPP

#include <ohbf.h>

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "buffer.hpp"
#include "error.hpp"
#include "traits.hpp"

namespace ohbf {

// A key, as a call sees it: text, bytes or an integer. Like a string_view, it does not own the
// bytes. Floats, bools, characters and pointers do not convert.
class key {
public:
  key(const void *data, std::size_t size) : data_(data), size_(size) {
    if (!data && size) detail::refuse("the key is NULL");
  }

  // Text, up to its first NUL. A null pointer is given a size, so that it is refused.
  key(const char *text) : key(text, text ? std::strlen(text) : 1) { reading_ = OHBF_KEYS_AS_TEXT; }
  key(std::nullptr_t) = delete;

  // A string, string_view, or a vector, array or span of bytes.
  template <class Bytes, detail::if_bytes<Bytes> = 0>
  key(const Bytes &bytes) : key(detail::buffer_of(bytes), bytes.size()) {
    reading_ = detail::reading_of(bytes.data());
  }

  // An integer is the same key in every type that can hold it.
  template <class Integer, detail::require<detail::is_integer<Integer>::value> = 0>
  key(Integer integer) noexcept
      : data_(nullptr), size_(8), is_integer_(true),
        integer_(static_cast<std::uint64_t>(integer)), integer_bytes_{byte(0), byte(1), byte(2),
                                                                      byte(3), byte(4), byte(5),
                                                                      byte(6), byte(7)} {}

  // The same key, which a key format takes as text and never as a raw digest or integer.
  key text() const noexcept {
    key typed = *this;
    typed.reading_ = OHBF_KEYS_AS_TEXT;
    return typed;
  }

  const void *data() const noexcept { return data_ ? data_ : integer_bytes_; }
  std::size_t size() const noexcept { return size_; }

  // A batch of this one key, which points into it. Unlike a single call, it tells its type.
  ohbf_keys batch() const noexcept {
    if (is_integer_) return ohbf_keys_u64(&integer_, 1);
    // A fixed width cannot be 0, but an empty text can be split.
    ohbf_keys raw = size_ ? ohbf_keys_fixed(data_, size_, 1) : ohbf_keys_separated("", 0, 0, 1);
    raw.kind |= reading_;
    return raw;
  }

private:
  // A filter passes an integer by value, to the _u64 calls. The compiler knows is_integer_ where
  // the key is made, so it keeps only one of the two calls.
  friend class filter;

  unsigned char byte(unsigned i) const noexcept {
    return static_cast<unsigned char>(integer_ >> 8 * i);
  }

  const void *data_;
  std::size_t size_;
  std::uint32_t reading_ = 0; // OHBF_KEYS_AS_TEXT, OHBF_KEYS_AS_BINARY, or 0 for unknown
  bool is_integer_ = false;
  std::uint64_t integer_ = 0;
  unsigned char integer_bytes_[8] = {}; // least significant first
};

// An external hash: 1 to 64 integers of 64 bits, called lanes, least significant first. It does
// not own them.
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
      : lanes(reinterpret_cast<const std::uint64_t *>(detail::buffer_of(container)),
              container.size()) {}

  const std::uint64_t *data() const noexcept { return data_ ? data_ : &only_; }
  std::size_t size() const noexcept { return size_; }

private:
  const std::uint64_t *data_ = nullptr;
  std::size_t size_;
  std::uint64_t only_ = 0;
};

} // namespace ohbf

#endif
