/* What the tests of the four kinds need. */
#ifndef OHBF_TESTS_KINDS_H
#define OHBF_TESTS_KINDS_H

#include "support.h"

#include <sched.h>

/* A variant is a kind in a layout. Expiring ones have a manual clock. */
enum { VARIANTS = 8 };
#define EACH_VARIANT(v) for (int v = 0; v < VARIANTS; v++)
#define HOUR_NS UINT64_C(3600000000000)

static inline uint32_t kind_of(int variant) { return OHBF_KIND_PLAIN + variant / 2; }

static inline ohbf_options variant_options(int variant) {
  const bool expiring = kind_of(variant) == OHBF_KIND_EXPIRING;
  return *OPTIONS(.kind = kind_of(variant), .layout = 1 + variant % 2,
                  .flags = expiring ? OHBF_MANUAL_CLOCK : 0, .ttl_ns = expiring ? HOUR_NS : 0);
}

/* Makes a filter for 20,000 keys. A growing one needs five stages for them. */
static inline ohbf_filter *new_variant(int variant) {
  const ohbf_options options = variant_options(variant);
  return new_filter(kind_of(variant) == OHBF_KIND_GROWING ? 1000 : 20000, 1e-4, &options);
}

/* Makes a filter for 1,000 keys, with more flags. */
static inline ohbf_filter *new_small(int variant, double rate, uint32_t flags) {
  ohbf_options options = variant_options(variant);
  options.flags |= flags;
  return new_filter(1000, rate, &options);
}

static inline ohbf_filter *share_small(int variant, const char *path) {
  ohbf_filter *original = new_small(variant, 1e-4, 0), *shared;
  OK(ohbf_share(original, path, &shared));
  OK(ohbf_free(original));
  return shared;
}

static inline ohbf_filter *share_variant(int variant, const char *path) {
  ohbf_filter *original = new_variant(variant), *shared;
  OK(ohbf_share(original, path, &shared));
  OK(ohbf_free(original));
  return shared;
}

static inline ohbf_details details_of(const ohbf_filter *f) {
  ohbf_details details = OHBF_DETAILS_INIT;
  OK(ohbf_get_details(f, &details));
  return details;
}

static inline bool has_range(const ohbf_filter *f, uint64_t first, uint64_t end) {
  return count_range(f, first, end) == end - first;
}

/* These two make a single call for each key, which is direct where it can be. */
static inline void add_singly(ohbf_filter *f, uint64_t first, uint64_t end) {
  for (; first < end; first++) OK(ohbf_add_u64(f, first));
}

static inline bool has_singly(const ohbf_filter *f, uint64_t first, uint64_t end) {
  while (first < end && ohbf_contains_u64(f, first) == 1) first++;
  return first == end;
}

static inline bool has_metadata(const ohbf_filter *f, const char *text) {
  char found[64];
  size_t len;
  OK(ohbf_metadata(f, found, sizeof found, &len));
  return len == strlen(text) && memcmp(found, text, len) == 0;
}

/* Saves a filter at an odd address, one byte into a block that the caller frees. */
static inline char *saved_at_odd_address(const ohbf_filter *f, uint64_t *size) {
  OK(ohbf_saved_size(f, size));
  char *block = malloc(*size + 1);
  OK(ohbf_save_buffer(f, block + 1, *size));
  return block;
}

/* Runs the statements in a forked child, which must succeed. */
#define IN_CHILD(...)                                                                              \
  do {                                                                                             \
    const pid_t forked = fork_child();                                                             \
    if (!forked) {                                                                                 \
      __VA_ARGS__;                                                                                 \
      end_child();                                                                                 \
    }                                                                                              \
    CHECK(succeeds(forked));                                                                       \
  } while (0)

#endif
