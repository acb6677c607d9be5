// How a filter, or the one in a file, stands. Part of <ohbf.hpp>.
#ifndef OHBF_DETAILS_HPP
#define OHBF_DETAILS_HPP

#include <ohbf.h>

#include <chrono>
#include <cstdint>
#include <string>
#include <utility>

#include "error.hpp"
#include "key_format.hpp"
#include "options.hpp"

namespace ohbf {

namespace detail {

// Any time on the system's clock converts to this.
using instant = std::chrono::time_point<std::chrono::system_clock, std::chrono::nanoseconds>;

} // namespace detail

// True, false or unknown. It converts to true only if it is known to be true, where a
// std::optional<bool> would convert to true whenever it is known.
class tribool {
public:
  // 1, 0, or -1 for unknown.
  explicit tribool(int value) noexcept : value_(value) {}

  bool known() const noexcept { return value_ >= 0; }
  operator bool() const noexcept { return value_ > 0; }

private:
  int value_;
};

// See ohbf_details. A number that is unknown, or that the kind does not have, is 0.
struct details {
  ohbf::kind kind;
  info shape;
  std::uint64_t capacity;
  double rate;
  std::uint64_t len;
  std::chrono::nanoseconds ttl;
  detail::instant clock;
  std::uint32_t stages, format;
  bool manual_clock, shared, read_only;
  std::string metadata;
  ohbf::growth growth;
  ohbf::key_format key_format;
};

namespace detail {

inline details convert(const ohbf_details &raw, info shape, std::string metadata) {
  return {static_cast<kind>(raw.kind),
          std::move(shape),
          raw.capacity,
          raw.rate,
          raw.len,
          std::chrono::nanoseconds(raw.ttl_ns),
          instant(std::chrono::nanoseconds(raw.clock_ns)),
          raw.stages,
          raw.format,
          (raw.flags & OHBF_MANUAL_CLOCK) != 0,
          (raw.flags & OHBF_SHARED) != 0,
          (raw.flags & OHBF_READ_ONLY) != 0,
          std::move(metadata),
          static_cast<growth>(raw.flags & (OHBF_FIXED | OHBF_STRICT)),
          key_format(raw)};
}

} // namespace detail

// Describes the filter in a file, saved or live, without reading its bits.
inline details inspect(const std::string &path) {
  ohbf_info shape = OHBF_INFO_INIT;
  ohbf_details raw = OHBF_DETAILS_INIT;
  std::string room(OHBF_MAX_METADATA, '\0');
  detail::check(ohbf_inspect(detail::c_path(path), &shape, &raw, &room[0], room.size()));
  return detail::convert(raw, detail::convert(shape), room.substr(0, raw.metadata_len));
}

} // namespace ohbf

#endif
