// Times ohbf's C ABI beside Boost.Bloom and libbloom, and its C++ wrapper beside the ABI.
// bench/programs.py describes the arguments, the schedule and the output. The random keys are
// 64-bit integers.
//
// usage: cpp CONTEST KEYS SLICE both|ours [TEXT]
#include <fstream>
#include <numeric>
#include <sstream>
#include <string>

#include "contenders.hpp"

namespace {

// Key number i is output i of SplitMix64.
auto random_keys(size_t limit) {
  return [keys = std::vector<uint64_t>(limit)](size_t first, size_t count) mutable {
    for (size_t i = 0; i < count; ++i) {
      uint64_t x = (first + i + 1) * 0x9e3779b97f4a7c15;
      x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
      x = (x ^ x >> 27) * 0x94d049bb133111eb;
      keys[i] = x ^ x >> 31;
    }
    return Integers(keys).first(count);
  };
}

std::string read_file(const std::string &path) {
  std::ostringstream text;
  if (!(text << std::ifstream(path).rdbuf())) throw std::runtime_error("cannot read " + path);
  return std::move(text).str();
}

// The keys are the first n lines of text, which must outlive them.
auto text_keys(std::string_view text, size_t n) {
  std::vector<std::string_view> lines(n);
  for (std::string_view &line : lines) {
    size_t end = text.find('\n');
    if (end == text.npos) throw std::runtime_error("the file of keys has too few lines");
    line = text.substr(0, end);
    text.remove_prefix(end + 1);
  }
  return [lines = std::move(lines)](size_t first, size_t count) {
    auto keys = std::span(lines).subspan(first, count);
    // Read the keys once, so that the side that goes first does not fetch them for the other.
    [[maybe_unused]] volatile auto sum =
        std::accumulate(keys.front().data(), keys.back().data(), 0u);
    return keys;
  };
}

void run(const std::vector<std::string> &arguments) {
  if (arguments.size() < 4)
    throw std::runtime_error("usage: cpp CONTEST KEYS SLICE both|ours [TEXT]");
  const std::string &contest = arguments[0];
  size_t n = std::stoull(arguments[1]), slice = std::stoull(arguments[2]);
  auto compare = [&](auto schedule, auto ours, auto peer) {
    schedule.sides.push_back(ours(n));
    if (arguments[3] == "both") schedule.sides.push_back(peer(n));
    schedule.run();
  };

  if (arguments.size() == 4) {
    namespace bb = boost::bloom;
    using BoostBlocked = bb::filter<uint64_t, 1, bb::fast_multiblock32<8>>;
    using BoostClassic = bb::filter<uint64_t, 7>;
    Schedule<uint64_t> integers{n, slice, random_keys(slice)};
    if (contest == "blocked")
      return compare(integers, batches<ohbf::layout::blocked>, boost_bulk<BoostBlocked>);
    if (contest == "partitioned")
      return compare(integers, batches<ohbf::layout::partitioned>, boost_bulk<BoostClassic>);
    if (contest == "batch-libbloom")
      return compare(integers, batches<ohbf::layout::blocked>, libbloom<uint64_t>);
    if (contest == "single") return compare(integers, c_calls<uint64_t>, libbloom<uint64_t>);
    if (contest == "wrapper") return compare(integers, cpp_calls, c_calls<uint64_t>);
  } else if (contest == "single") {
    using Text = std::string_view;
    std::string text = read_file(arguments[4]);
    return compare(Schedule<Text>{n, slice, text_keys(text, 2 * n)}, c_calls<Text>, libbloom<Text>);
  }
  throw std::runtime_error("there is no contest named " + contest + " for these keys");
}

} // namespace

int main(int argc, char **argv) {
  try {
    run({argv + 1, argv + argc});
  } catch (const std::exception &error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
