// Lets the library read and write iostreams. Part of <ohbf.hpp>.
#ifndef OHBF_STREAM_HPP
#define OHBF_STREAM_HPP

#include <ohbf.h>

#include <cerrno>
#include <cstddef>
#include <exception>
#include <istream>
#include <ostream>
#include <vector>

#include "error.hpp"

namespace ohbf {

namespace detail {

// Runs an iostream behind a C callback. An exception cannot pass through the library, so it
// waits here until the call has returned.
template <class Stream> struct bridge {
  explicit bridge(Stream &s) : stream(s) {}

  template <class Transfer> static std::ptrdiff_t run(void *context, Transfer transfer) noexcept {
    bridge &self = *static_cast<bridge *>(context);
    try {
      errno = 0;
      return transfer(self.stream);
    } catch (...) {
      self.thrown = std::current_exception();
      return -1;
    }
  }

  // Throws what the stream threw, or else the error of the C call, if there was one.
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

inline std::ptrdiff_t append_bytes(void *context, const void *data, std::size_t size) noexcept {
  using bytes = std::vector<unsigned char>;
  return bridge<bytes>::run(context, [=](bytes &out) -> std::ptrdiff_t {
    const auto *first = static_cast<const unsigned char *>(data);
    out.insert(out.end(), first, first + size);
    return static_cast<std::ptrdiff_t>(size);
  });
}

} // namespace detail

} // namespace ohbf

#endif
