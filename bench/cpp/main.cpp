// Times ohbf's C ABI beside Boost.Bloom and libbloom, on 64-bit keys at a rate of 1%.
// It prints samples for report.py, which describes their format and schedule.
//
// usage: cpp KEYS [CASE...]
#include <algorithm>
#include <boost/bloom.hpp>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <memory>
#include <random>
#include <span>
#include <string_view>
#include <vector>

#include <bloom.h>
#include <ohbf.h>

extern "C" int empty(void *f, const void *key, size_t len);

namespace {

constexpr double rate = 0.01;
constexpr size_t slice_keys = 4'000'000, samples = 11;

using Keys = std::span<const uint64_t>;

struct Contender {
  double bits;
  std::function<void()> clear;
  std::function<void(Keys)> add;
  std::function<void(Keys, bool *)> lookup;
};

void require(bool ok, const char *message) {
  if (ok) return;
  std::fprintf(stderr, "%s\n", message);
  std::exit(1);
}

void check(ohbf_status status) { require(status == OHBF_OK, ohbf_last_error()); }

Contender ours(size_t n, uint32_t layout, bool batch) {
  ohbf_options options = OHBF_OPTIONS_INIT;
  options.layout = layout;
  options.hash = OHBF_HASH_XXH3;
  ohbf_filter *f;
  ohbf_info info = OHBF_INFO_INIT;
  check(ohbf_new(n, rate, &options, &f));
  check(ohbf_describe(f, &info));
  std::shared_ptr<ohbf_filter> owner(f, ohbf_free);
  Contender c{double(info.bit_count), [owner] { check(ohbf_clear(owner.get())); }, {}, {}};
  c.add = [=](Keys k) {
    ohbf_keys keys = ohbf_keys_u64(k.data(), k.size());
    if (batch) return check(ohbf_add_many(f, &keys));
    for (const uint64_t &key : k) ohbf_add(f, &key, sizeof key);
  };
  c.lookup = [=](Keys k, bool *out) {
    ohbf_keys keys = ohbf_keys_u64(k.data(), k.size());
    if (batch) return check(ohbf_contains_many(f, &keys, out));
    for (const uint64_t &key : k) *out++ = ohbf_contains(f, &key, sizeof key);
  };
  return c;
}

template <class Filter> Contender boost_bulk(size_t n) {
  auto f = std::make_shared<Filter>(n, rate);
  return {double(f->capacity()), [f] { f->clear(); },
          [f](Keys k) { f->insert(k.begin(), k.end()); },
          [f](Keys k, bool *out) {
            f->may_contain(k.begin(), k.end(), [&out](uint64_t, bool found) { *out++ = found; });
          }};
}

Contender libbloom(size_t n) {
  std::shared_ptr<bloom> f(new bloom, [](bloom *b) { bloom_free(b), delete b; });
  require(bloom_init(f.get(), int(n), rate) == 0, "bloom_init failed");
  return {double(f->bits), [f] { bloom_reset(f.get()); },
          [f](Keys k) {
            for (const uint64_t &key : k) bloom_add(f.get(), &key, sizeof key);
          },
          [f](Keys k, bool *out) {
            for (const uint64_t &key : k) *out++ = bloom_check(f.get(), &key, sizeof key);
          }};
}

// It holds nothing, and says so by always answering "maybe".
Contender empty_export() {
  return {0, [] {},
          [](Keys k) {
            for (const uint64_t &key : k) empty(nullptr, &key, sizeof key);
          },
          [](Keys k, bool *out) {
            for (const uint64_t &key : k) *out++ = !empty(nullptr, &key, sizeof key);
          }};
}

std::vector<uint64_t> random_keys(uint64_t seed, size_t n) {
  std::vector<uint64_t> keys(n);
  std::ranges::generate(keys, std::mt19937_64(seed));
  return keys;
}

Keys slice(Keys k, size_t start) {
  start %= k.size();
  return k.subspan(start, std::min(slice_keys, k.size() - start));
}

template <class Work> double timed(Keys k, Work work) {
  auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start)
             .count() /
         double(k.size());
}

void compare(const char *name, const Contender (&sides)[2], Keys added, Keys absent) {
  size_t n = added.size();
  auto out = std::make_unique<bool[]>(slice_keys);
  auto emit = [&](const char *metric, auto measure) {
    double first = measure(0), second = measure(1);
    std::printf("%s\t%zu\t%s\t%g\t%g\n", name, n, metric, first, second);
  };
  for (size_t taken = 0; taken < samples;) {
    for (const Contender &c : sides) c.clear();
    for (size_t start = 0; start < n; start += slice_keys, ++taken) {
      Keys k = slice(added, start);
      emit("add", [&](int side) { return timed(k, [&] { sides[side].add(k); }); });
    }
  }
  double found[2];
  auto look_up = [&](const char *metric, Keys k) {
    emit(metric, [&](int side) {
      double spent = timed(k, [&] { sides[side].lookup(k, out.get()); });
      found[side] = double(std::count(out.get(), out.get() + k.size(), true)) / double(k.size());
      return spent;
    });
  };
  for (size_t sample = 0; sample < samples; ++sample) {
    look_up("hit", slice(added, sample * slice_keys));
    require(found[0] == 1 && found[1] == 1, "a key was lost");
    look_up("miss", slice(absent, sample * slice_keys));
    emit("rate", [&](int side) { return found[side]; });
  }
  emit("bits", [&](int side) { return sides[side].bits / double(n); });
}

} // namespace

int main(int argc, char **argv) {
  size_t n = argc > 1 ? std::strtoull(argv[1], nullptr, 10) : 0;
  require(n > 0, "usage: cpp KEYS [CASE...]");
  auto added = random_keys(1, n), absent = random_keys(2, std::min(n, samples * slice_keys));
  auto run = [&](const char *name, uint32_t layout, bool batch, auto peer) {
    if (argc == 2 || std::find(argv + 2, argv + argc, std::string_view(name)) != argv + argc)
      compare(name, {ours(n, layout, batch), peer(n)}, added, absent);
  };
  namespace bb = boost::bloom;
  run("c-blocked", OHBF_LAYOUT_BLOCKED, true,
      boost_bulk<bb::filter<uint64_t, 1, bb::fast_multiblock32<8>>>);
  run("c-partitioned", OHBF_LAYOUT_PARTITIONED, true, boost_bulk<bb::filter<uint64_t, 7>>);
  run("c-batch-libbloom", OHBF_LAYOUT_BLOCKED, true, libbloom);
  run("c-single-libbloom", OHBF_LAYOUT_BLOCKED, false, libbloom);
  run("c-call", OHBF_LAYOUT_BLOCKED, false, [](size_t) { return empty_export(); });
}
