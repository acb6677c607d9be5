// Adds the 31-mers of random reads to our filter and to btllib's, and looks them up again.
// It prints a line for each operation: its name, our CPU seconds and btllib's.
#include <btllib/bloom_filter.hpp>
#include <ohbf.h>

#include <cmath>
#include <ctime>
#include <iostream>
#include <numeric>
#include <random>

constexpr unsigned k = 31, read_length = 150, batch = 1000, batches = 167;
constexpr std::uint64_t windows = std::uint64_t{read_length - k + 1} * batch * batches;
constexpr double rate = 1e-3;

static void require(bool ok, const char *problem) {
  if (ok) return;
  std::cerr << problem << '\n';
  std::exit(1);
}

static void check(int result) { require(result >= 0, result < 0 ? ohbf_last_error() : ""); }

// The two take turns, ten batches at a time, so that a change in the machine's speed reaches both.
template <class Ours, class Theirs>
static void race(const char *name, const std::vector<ohbf_slice> &reads, Ours ours, Theirs theirs) {
  std::clock_t our_time = 0, their_time = 0;
  for (std::size_t first = 0; first < reads.size(); first += 10 * batch) {
    const std::size_t end = std::min(first + 10 * batch, reads.size());
    const std::clock_t began = std::clock();
    for (std::size_t i = first; i < end; i += batch) ours(ohbf_keys_slices(&reads[i], batch));
    const std::clock_t between = std::clock();
    for (std::size_t i = first; i < end; i++) theirs(static_cast<const char *>(reads[i].data));
    our_time += between - began;
    their_time += std::clock() - between;
  }
  const double second = CLOCKS_PER_SEC;
  std::cout << name << ' ' << our_time / second << ' ' << their_time / second << '\n';
}

int main() {
  std::mt19937_64 draw(1);
  std::string bases(std::size_t{read_length} * batch * batches, 'A');
  for (char &base : bases) base = "ACGT"[draw() % 4];
  std::vector<ohbf_slice> reads;
  for (std::size_t i = 0; i < bases.size(); i += read_length) {
    reads.push_back({&bases[i], read_length});
  }

  ohbf_options options = OHBF_OPTIONS_INIT;
  options.layout = OHBF_LAYOUT_BLOCKED;
  options.key_format = OHBF_KEY_FORMAT_DNA;
  options.window = k;
  ohbf_filter *ours;
  check(ohbf_new(windows, rate, &options, &ours));
  const double hashes = -std::log2(rate), bits = windows * hashes / std::log(2);
  btllib::KmerBloomFilter theirs(bits / 8, std::lround(hashes), k);

  race(
      "add", reads, [&](ohbf_keys keys) { check(ohbf_add_many(ours, &keys)); },
      [&](const char *read) { theirs.insert(read, read_length); });

  std::uint64_t our_hits = 0, their_hits = 0, present[batch], total[batch];
  race(
      "hit", reads,
      [&](ohbf_keys keys) {
        check(ohbf_overlap_many(ours, &keys, present, total));
        our_hits = std::accumulate(present, present + batch, our_hits);
      },
      [&](const char *read) { their_hits += theirs.contains(read, read_length); });
  require(our_hits == windows && their_hits == windows, "a filter lost k-mers");
  check(ohbf_free(ours));
}
