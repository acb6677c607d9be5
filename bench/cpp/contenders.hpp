// The filters, and the ways of calling them. Each function takes a capacity.
#pragma once

#include <boost/bloom.hpp>
#include <cstdint>
#include <string_view>

#include <bloom.h>
#include <ohbf.hpp>

#include "schedule.hpp"

// libbloom exports its hash, but its header does not declare it.
extern "C" unsigned murmurhash2(const void *key, int len, unsigned seed);

constexpr double rate = 0.01;

using Integers = std::span<const uint64_t>;

inline std::string_view bytes(std::string_view key) { return key; }
inline std::string_view bytes(const uint64_t &key) {
  return {reinterpret_cast<const char *>(&key), sizeof key};
}

inline void check(ohbf_status status) {
  if (status != OHBF_OK) throw std::runtime_error(ohbf_last_error());
}

// How one of our filters is made.
struct Recipe {
  uint32_t layout = OHBF_LAYOUT_BLOCKED, hash = OHBF_HASH_XXH3, kind = 0, flags = 0;
  uint64_t ttl_ns = 0;
  size_t overload = 1; // the keys that it gets, over its capacity
};

inline std::shared_ptr<ohbf::filter> new_filter(size_t n, Recipe recipe) {
  ohbf_options options = OHBF_OPTIONS_INIT;
  options.layout = recipe.layout;
  options.hash = recipe.hash;
  options.kind = recipe.kind;
  options.flags = recipe.flags;
  options.ttl_ns = recipe.ttl_ns;
  ohbf_filter *handle;
  check(ohbf_new(n / recipe.overload, rate, &options, &handle));
  return std::make_shared<ohbf::filter>(handle);
}

// Gives a filter's size, and refuses one that grew by accident or failed to grow on purpose.
inline auto size_of(std::shared_ptr<ohbf::filter> f, Recipe recipe) {
  return [=, at_first = f->describe().bit_count] {
    uint64_t bits = f->describe().bit_count;
    if ((bits > at_first) != (recipe.overload > 1))
      throw std::runtime_error("the filter did not grow as the contest intends");
    return double(bits);
  };
}

inline Contender<uint64_t> batches(size_t n, Recipe recipe) {
  auto f = new_filter(n, recipe);
  return {size_of(f, recipe), [f] { f->clear(); },
          [=](Integers keys) {
            ohbf_keys batch = ohbf_keys_u64(keys.data(), keys.size());
            check(ohbf_add_many(f->get(), &batch));
          },
          [=](Integers keys, bool *out) {
            ohbf_keys batch = ohbf_keys_u64(keys.data(), keys.size());
            check(ohbf_contains_many(f->get(), &batch, out));
          }};
}

template <class Key> Contender<Key> c_calls(size_t n, Recipe recipe) {
  auto f = new_filter(n, recipe);
  return {size_of(f, recipe), [f] { f->clear(); },
          [f](std::span<const Key> keys) {
            ohbf_filter *handle = f->get();
            for (const Key &key : keys) ohbf_add(handle, bytes(key).data(), bytes(key).size());
          },
          [f](std::span<const Key> keys, bool *out) {
            ohbf_filter *handle = f->get();
            for (const Key &key : keys)
              *out++ = ohbf_contains(handle, bytes(key).data(), bytes(key).size());
          },
          [f](std::span<const Key> keys) { f->add_many(keys); }};
}

inline Contender<uint64_t> adds_only(size_t n, Recipe recipe) {
  auto contender = c_calls<uint64_t>(n, recipe);
  contender.look_up = nullptr;
  return contender;
}

template <class Filter> Contender<uint64_t> boost_bulk(size_t n) {
  auto f = std::make_shared<Filter>(n, rate);
  return {[f] { return double(f->capacity()); }, [f] { f->clear(); },
          [f](Integers keys) { f->insert(keys.begin(), keys.end()); },
          [f](Integers keys, bool *out) {
            f->may_contain(keys.begin(), keys.end(),
                           [&out](uint64_t, bool found) { *out++ = found; });
          }};
}

// Sets the bits that libbloom 1.6's bloom_add would, one region of the array after another. On a
// large filter that is several times as fast, since bloom_add misses the cache and the TLB for
// every bit. Should libbloom choose other bits, the schedule stops at a lost key.
template <class Key> auto fill_by_region(bloom *f) {
  constexpr unsigned region_bits = 8 << 20;
  std::vector<std::vector<unsigned>> pending(unsigned(f->bits) / region_bits + 1);
  return [f, pending](std::span<const Key> keys) mutable {
    for (const Key &key : keys) {
      unsigned first = murmurhash2(bytes(key).data(), int(bytes(key).size()), 0x9747b28c);
      unsigned step = murmurhash2(bytes(key).data(), int(bytes(key).size()), first);
      for (unsigned i = 0; i < unsigned(f->hashes); ++i) {
        unsigned bit = (first + i * step) % unsigned(f->bits);
        pending[bit / region_bits].push_back(bit);
      }
    }
    unsigned char *array = f->bf;
    for (std::vector<unsigned> &region : pending) {
      for (unsigned bit : region) array[bit / 8] |= 1 << bit % 8;
      region.clear();
    }
  };
}

template <class Key> Contender<Key> libbloom(size_t n) {
  std::shared_ptr<bloom> f(new bloom, [](bloom *b) { bloom_free(b), delete b; });
  if (bloom_init(f.get(), int(n), rate) != 0) throw std::runtime_error("bloom_init failed");
  return {[f] { return double(f->bits); }, [f] { bloom_reset(f.get()); },
          [b = f.get()](std::span<const Key> keys) {
            for (const Key &key : keys) bloom_add(b, bytes(key).data(), int(bytes(key).size()));
          },
          [b = f.get()](std::span<const Key> keys, bool *out) {
            for (const Key &key : keys)
              *out++ = bloom_check(b, bytes(key).data(), int(bytes(key).size()));
          },
          fill_by_region<Key>(f.get())};
}
