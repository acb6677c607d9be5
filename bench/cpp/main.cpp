// Times ohbf's C ABI beside Boost.Bloom and libbloom.
// bench/programs.py describes the arguments, the schedule and the output. The random keys are
// 64-bit integers.
//
// usage: cpp CONTEST KEYS SLICE both|ours [TEXT]
#include <fstream>
#include <map>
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

#if OHBF_VERSION_MAJOR == 0 && OHBF_VERSION_MINOR < 2
constexpr uint32_t single_writer = 0; // `make bench-against` builds on a release that took no turns
#else
constexpr uint32_t single_writer = OHBF_SINGLE_WRITER;
#endif

// A contest's name is a way of calling, and then one of these.
const std::map<std::string, Recipe> recipes = {
    {"", {}},
    {"-default", {.layout = 0, .hash = 0}},
    {"-xxh3", {.layout = OHBF_LAYOUT_PARTITIONED}},
    {"-counting", {.kind = OHBF_KIND_COUNTING}},
    {"-expiring", {.ttl_ns = 3600'000'000'000}},
    {"-grown", {.overload = 7}},
};

void run(const std::vector<std::string> &arguments) {
  if (arguments.size() < 4)
    throw std::runtime_error("usage: cpp CONTEST KEYS SLICE both|ours [TEXT]");
  const std::string &contest = arguments[0];
  std::string calls = contest.substr(0, contest.find('-'));
  Recipe recipe = recipes.at(contest.substr(calls.size()));
  size_t n = std::stoull(arguments[1]), slice = std::stoull(arguments[2]);
  bool with_peer = arguments[3] == "both";
  if (!with_peer && calls == "single") recipe.flags = single_writer;
  auto compare = [&](auto schedule, auto ours, auto peer) {
    schedule.sides.push_back(ours(n, recipe));
    if (with_peer) schedule.sides.push_back(peer(n));
    schedule.run();
  };

  if (arguments.size() == 4) {
    namespace bb = boost::bloom;
    using BoostBlocked = bb::filter<uint64_t, 1, bb::fast_multiblock32<8>>;
    using BoostClassic = bb::filter<uint64_t, 7>;
    Schedule<uint64_t> integers{n, slice, random_keys(slice)};
    if (calls == "batch" && recipe.layout == OHBF_LAYOUT_BLOCKED)
      return compare(integers, batches, boost_bulk<BoostBlocked>);
    if (calls == "batch") return compare(integers, batches, boost_bulk<BoostClassic>);
    if (calls == "single") return compare(integers, c_calls<uint64_t>, libbloom<uint64_t>);
    if (calls == "turn")
      return compare(integers, adds_only,
                     [](size_t n) { return adds_only(n, {.flags = single_writer}); });
  } else if (calls == "single") {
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
