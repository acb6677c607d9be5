// What several of the C++ tests need.
#ifndef OHBF_TESTS_SUPPORT_HPP
#define OHBF_TESTS_SUPPORT_HPP

#include <ohbf.hpp>

#include <algorithm>
#include <numeric>

#include "check.h"

template <class Call> bool throws(ohbf_status status, const char *text, Call call) {
  try {
    call();
  } catch (const ohbf::error &error) {
    return error.status() == status && std::strstr(error.what(), text);
  }
  return false;
}

#define THROWS(status, text, ...) CHECK(throws(status, text, [&] { (void)(__VA_ARGS__); }))
#define INVALID(text, ...) THROWS(OHBF_ERR_INVALID_ARGUMENT, text, __VA_ARGS__)

using words = std::vector<std::uint64_t>;

const ohbf::options blocked = ohbf::options().layout(ohbf::layout::blocked);
const ohbf::options layouts[] = {ohbf::options().hash(ohbf::hash::xxh3), blocked};
const ohbf::options external = ohbf::options().hash(ohbf::hash::external);

// Plain, counting and expiring filters, with default and with strict growth. No key expires.
inline std::vector<ohbf::options> every_growing_kind(const ohbf::options &plain = blocked) {
  const ohbf::options counting = plain.kind(ohbf::kind::counting),
                      expiring = plain.ttl(std::chrono::hours(1)).manual_clock();
  return {plain, counting, expiring, plain.strict(), counting.strict(), expiring.strict()};
}

inline words integers(std::uint64_t first, std::uint64_t end) {
  words all(end - first);
  std::iota(all.begin(), all.end(), first);
  return all;
}

inline std::vector<std::string> numbered(const std::string &prefix, std::uint64_t count) {
  std::vector<std::string> all;
  for (std::uint64_t i = 0; i < count; i++) all.push_back(prefix + std::to_string(i));
  return all;
}

template <class Range> std::uint64_t count_present(const ohbf::filter &f, const Range &range) {
  const std::vector<bool> present = f.contains_many(range);
  return static_cast<std::uint64_t>(std::count(present.begin(), present.end(), true));
}

inline ohbf::filter filled(std::uint64_t count, const ohbf::options &how = ohbf::options()) {
  ohbf::filter f(count, 0.01, how);
  f.add_many(integers(0, count));
  return f;
}

#endif
