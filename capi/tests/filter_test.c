/* Parameters, keys, rates and merges. */
#include "support.h"

#include <inttypes.h>

TEST(filter_refuses_bad_parameters) {
  const double rates[] = {0, 1, 2, -1, NAN};
  ohbf_filter *f = (ohbf_filter *)&f;
  for (size_t i = 0; i < COUNT(rates); i++) INVALID(ohbf_new(10, rates[i], NULL, &f), "rate");
  CHECK(f == NULL);
  INVALID(ohbf_new(0, 0.01, NULL, &f), "capacity");
  INVALID(ohbf_new((uint64_t)-1, 0.01, NULL, &f), "capacity");
  INVALID(ohbf_new(10, 1e-30, BLOCKED, &f), "partitioned");
  INVALID(ohbf_new(500000000, 1e-12, OPTIONS(.hash = OHBF_HASH_XXH3), &f), "BLAKE2b");
  INVALID(ohbf_new(10, 0.01, OPTIONS(.layout = 9), &f), "layout");
  INVALID(ohbf_new(10, 0.01, OPTIONS(.hash = 256 + OHBF_HASH_XXH3), &f), "hash");
  FAILS(ohbf_from_sizes((uint64_t[]){6, 9, 11}, 3, NULL, &f), OHBF_ERR_NOT_COPRIME, "coprime");
  INVALID(ohbf_from_sizes((uint64_t[]){1, 3}, 2, NULL, &f), "size");
  INVALID(ohbf_from_sizes(NULL, 0, NULL, &f), "0");
  uint64_t sizes[OHBF_MAX_K];
  INVALID(ohbf_choose_partitions(100000, OHBF_MAX_K + 1, sizes), "64");
}

TEST(filter_describes_itself) {
  const ohbf_options *options = OPTIONS(.flags = OHBF_CONCURRENT, .layout = 2, .seed = 7);
  ohbf_info plan = OHBF_INFO_INIT;
  OK(ohbf_plan(1000, 0.01, options, &plan));
  ohbf_filter *f = new_filter(1000, 0.01, options);
  add_range(f, 0, 1000);
  const ohbf_info info = describe(f);
  CHECK(memcmp(&info, &plan, sizeof info) == 0 && info.rate == measure(ohbf_expected_fp_rate, f));
  CHECK(info.flags == OHBF_CONCURRENT && info.hash == OHBF_HASH_XXH3 && info.seed == 7);
  CHECK(strcmp(ohbf_version(), OHBF_VERSION) == 0);

  uint64_t sizes[32];
  OK(ohbf_choose_partitions(1000000, 32, sizes));
  OK(ohbf_from_sizes(sizes, 32, NULL, &f));
  CHECK(describe(f).digest_capped == 1 && describe(f).digest_size == 64);
}

/* The mean over key sets of the chance of a false positive, which the bits give exactly. */
static double mean_rate(uint64_t capacity, double rate, const ohbf_options *options, int sets) {
  static uint64_t next;
  ohbf_filter *f = new_filter(capacity, rate, options);
  double sum = 0;
  for (int i = 0; i < sets; i++, next += capacity) {
    OK(ohbf_clear(f));
    add_range(f, next, next + capacity);
    CHECK(count_range(f, next, next + capacity) == capacity);
    sum += measure(ohbf_current_fp_rate, f);
  }
  OK(ohbf_free(f));
  return sum / sets;
}

TEST(filter_of_any_small_capacity_holds_its_rate) {
  for (int i = 2; i < SHAPES; i++) {
    const ohbf_options options = shape(i, 0);
    for (uint64_t n = 1; n <= 500; n++) CHECK(mean_rate(n, 0.01, &options, 40) < 0.0125);
    CHECK(mean_rate(3, 0.99, &options, 200) < 1);
  }
  CHECK(mean_rate(1, 1e-7, NULL, 10) < 1.1e-7);
}

static size_t patterned_key(int pattern, uint64_t i, char *out) {
  if (pattern == 2) return (size_t)sprintf(out, "https://example.com/a/long/prefix/%" PRIu64, i);
  const uint64_t integer = pattern ? __builtin_bswap64(i) : i;
  memcpy(out, &integer, 8);
  return 8;
}

TEST(filter_has_the_same_rate_on_patterned_keys) {
  for (int i = 0; i < 3 * SHAPES; i++) {
    const ohbf_options options = shape(i / 3, 0);
    ohbf_filter *f = new_filter(10000, 0.05, &options);
    char key[64];
    int found = 0;
    for (uint64_t j = 0; j < 10000; j++) OK(ohbf_add(f, key, patterned_key(i % 3, j, key)));
    for (uint64_t j = 10000; j < 40000; j++)
      found += ohbf_contains(f, key, patterned_key(i % 3, j, key));
    CHECK(found > 1300 && found < 1700);
  }
}

TEST(filter_shows_that_it_is_overfull) {
  for (int i = 0; i < SHAPES; i++) {
    const ohbf_options options = shape(i, OHBF_FIXED);
    ohbf_filter *f = new_filter(1000, 0.01, &options);
    add_range(f, 0, 1000);
    CHECK(fabs(measure(ohbf_approx_count, f) - 1000) < 50);
    add_range(f, 1000, 20000);
    CHECK(measure(ohbf_current_fp_rate, f) > 0.99 && measure(ohbf_fill_ratio, f) > 0.99);
    CHECK(measure(ohbf_approx_count, f) > 5000);
  }
}

TEST(filter_has_more_than_32_bits_of_address) {
  const uint64_t sizes[] = {(1ull << 33) + 1, 1000003};
  ohbf_filter *f;
  OK(ohbf_from_sizes(sizes, 2, OPTIONS(.hash = OHBF_HASH_EXTERNAL), &f));
  for (uint64_t region = 0; region < 8; region++) {
    const uint64_t hash = 12345 * sizes[0] + (region << 30) + 99;
    const uint64_t bits[] = {hash % sizes[0], sizes[0] + hash % sizes[1]};
    OK(ohbf_add_hash(f, &hash, 1));
    for (size_t i = 0; i < 2; i++) {
      unsigned char byte;
      OK(ohbf_read_bits(f, bits[i] / 8, &byte, 1));
      CHECK(byte >> bits[i] % 8 & 1);
    }
  }
}

TEST(filter_tells_odd_keys_apart) {
  const ohbf_slice odd[] = {{NULL, 0}, {"a\0b", 3}, {"a\0c", 3}, {"a", 1}, {"a\n", 2}, {"\n", 1}};
  const ohbf_keys keys = ohbf_keys_slices(odd, COUNT(odd));
  ohbf_filter *singly = new_filter(100, 1e-9, NULL), *batched = new_filter(100, 1e-9, NULL);
  bool was[COUNT(odd)], present;
  OK(ohbf_test_and_add_many(batched, &keys, was));
  for (size_t i = 0; i < COUNT(odd); i++) {
    OK(ohbf_test_and_add(singly, odd[i].data, odd[i].len, &present));
    CHECK(!present && !was[i]);
  }
  CHECK(equal(singly, batched) && ohbf_contains(singly, "", 0) == 1);
}

TEST(filter_takes_an_integer_as_its_bytes) {
  ohbf_filter *f = new_filter(100, 1e-9, NULL);
  OK(ohbf_add_u64(f, 5));
  OK(ohbf_add_u64(f, (int8_t)-1));
  CHECK(ohbf_contains(f, "\5\0\0\0\0\0\0\0", 8) == 1 && ohbf_contains_u64(f, UINT64_MAX) == 1);
  CHECK(!ohbf_contains(f, "5", 1) && !ohbf_contains_u64(f, 255));
}

TEST(filter_merges) {
  for (int i = 0; i < SHAPES; i++) {
    const ohbf_options options = shape(i, 0);
    ohbf_filter *a = new_filter(1000, 1e-5, &options), *b, *all, *both;
    CHECK(!ohbf_copy(a, NULL, &b) && !ohbf_copy(a, NULL, &all));
    add_range(a, 0, 600);
    add_range(b, 500, 1000);
    add_range(all, 0, 1000);
    OK(ohbf_copy(a, NULL, &both));
    OK(ohbf_intersect(both, b));
    CHECK(count_range(both, 500, 600) == 100 && count_range(both, 0, 500) < 5);
    CHECK(len_of(both) == 500 && !equal(a, all));
    OK(ohbf_union(a, b));
    CHECK(equal(a, all) && len_of(a) == 1100);
    CHECK(!ohbf_union(a, a) && !ohbf_intersect(a, a) && equal(a, all));
    CHECK(measure(ohbf_approx_count, a) == measure(ohbf_approx_count, all));
    OK(ohbf_clear(a));
    CHECK(len_of(a) == 0 && measure(ohbf_fill_ratio, a) == 0);
  }
}

TEST(filter_refuses_to_merge_with_another_shape) {
  const struct {
    const char *difference;
    ohbf_filter *filter;
  } others[] = {{"size", new_filter(2000, 0.01, NULL)},
                {"layout", new_filter(1000, 0.01, BLOCKED)},
                {"hash", new_filter(1000, 0.01, OPTIONS(.hash = OHBF_HASH_XXH3))},
                {"seed", new_filter(1000, 0.01, OPTIONS(.seed = 1))}};
  ohbf_filter *f = new_filter(1000, 0.01, NULL), *before;
  add_range(f, 0, 100);
  OK(ohbf_copy(f, NULL, &before));
  for (size_t i = 0; i < COUNT(others); i++) {
    FAILS(ohbf_union(f, others[i].filter), OHBF_ERR_MISMATCH, others[i].difference);
    FAILS(ohbf_intersect(f, others[i].filter), OHBF_ERR_MISMATCH, others[i].difference);
    CHECK(!equal(f, others[i].filter) && measure(ohbf_fill_ratio, others[i].filter) == 0);
  }
  CHECK(equal(f, before) && len_of(f) == 100);
}
