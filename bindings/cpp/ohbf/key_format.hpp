// How a filter turns a text into keys. Part of <ohbf.hpp>.
#ifndef OHBF_KEY_FORMAT_HPP
#define OHBF_KEY_FORMAT_HPP

#include <ohbf.h>

#include <cstdint>
#include <string>

#include "error.hpp"

namespace ohbf {

// It is saved with the filter, and every call applies it, in every language.
class key_format {
public:
  // One key: the text's bytes, its lower case, or the bytes or the integer that its digits spell.
  static key_format text() noexcept { return {OHBF_KEY_FORMAT_TEXT, 0}; }
  static key_format lower() noexcept { return {OHBF_KEY_FORMAT_LOWER, 0}; }
  static key_format hex() noexcept { return {OHBF_KEY_FORMAT_HEX, 0}; }
  static key_format integer() noexcept { return {OHBF_KEY_FORMAT_INT, 0}; }
  // A key, called a window, for each run of 1 to 64 words or bases.
  static key_format words(std::uint32_t n) noexcept { return {OHBF_KEY_FORMAT_WORDS, n}; }
  static key_format dna(std::uint32_t k) noexcept { return {OHBF_KEY_FORMAT_DNA, k}; }

  // Reads the names that the command takes: text, lower, hex, int, words:N and dna:K.
  static key_format parse(const std::string &name) {
    if (name.find('\0') != std::string::npos) detail::refuse("the key format contains a NUL");
    key_format parsed;
    detail::check(ohbf_parse_key_format(name.c_str(), &parsed.form_, &parsed.window_));
    return parsed;
  }

  key_format() = default; // text
  explicit key_format(const ohbf_details &raw) noexcept : key_format(raw.key_format, raw.window) {}

  // The name that parse reads.
  std::string name() const {
    const char *const names[] = {"text", "lower", "hex", "int", "words", "dna"};
    const std::string name =
        form_ - 1 < sizeof names / sizeof *names ? names[form_ - 1] : "unknown";
    return window_ ? name + ':' + std::to_string(window_) : name;
  }
  // The words or bases in a window, or 0.
  std::uint32_t window() const noexcept { return window_; }
  // One of OHBF_KEY_FORMAT_*.
  std::uint32_t form() const noexcept { return form_; }

  friend bool operator==(key_format a, key_format b) noexcept {
    return a.form_ == b.form_ && a.window_ == b.window_;
  }
  friend bool operator!=(key_format a, key_format b) noexcept { return !(a == b); }

private:
  key_format(std::uint32_t form, std::uint32_t window) noexcept : form_(form), window_(window) {}

  std::uint32_t form_ = OHBF_KEY_FORMAT_TEXT, window_ = 0;
};

// How many windows a text has, and how many of them are present. In a key format without windows,
// a text has one.
struct overlap {
  std::uint64_t present, total;
};

namespace detail {

// Whether the library needs to know a key's type, which only a batch can tell it.
template <class Filter> bool is_formatted(const Filter &filter) noexcept {
  return filter.key_format().form() != OHBF_KEY_FORMAT_TEXT;
}

} // namespace detail

} // namespace ohbf

#endif
