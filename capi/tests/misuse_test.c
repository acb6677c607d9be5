/* Bad calls come back as errors. */
#include "support.h"

static ptrdiff_t write_nothing(void *context, const void *data, size_t len) {
  (void)context, (void)data, (void)len;
  return 0;
}

static void refuses_handle(ohbf_filter *bad) {
  ohbf_filter *good = new_filter(10, 0.1, NULL), *made;
  ohbf_info info = OHBF_INFO_INIT;
  uint64_t words[OHBF_MAX_K] = {0};
  const ohbf_keys keys = ohbf_keys_u64(words, 1);
  double real;
  bool answer;
  const int results[] = {
      ohbf_describe(bad, &info),
      ohbf_len(bad, words),
      ohbf_expected_fp_rate(bad, &real),
      ohbf_fill_ratio(bad, &real),
      ohbf_current_fp_rate(bad, &real),
      ohbf_approx_count(bad, &real),
      ohbf_positions(bad, "a", 1, words, OHBF_MAX_K, NULL),
      ohbf_positions_hash(bad, words, 1, words, OHBF_MAX_K, NULL),
      ohbf_read_bits(bad, 0, words, 1),
      ohbf_add(bad, "a", 1),
      ohbf_contains(bad, "a", 1),
      ohbf_test_and_add(bad, "a", 1, &answer),
      ohbf_add_u64(bad, 1),
      ohbf_contains_u64(bad, 1),
      ohbf_test_and_add_u64(bad, 1, &answer),
      ohbf_add_hash(bad, words, 1),
      ohbf_contains_hash(bad, words, 1),
      ohbf_test_and_add_hash(bad, words, 1, &answer),
      ohbf_add_many(bad, &keys),
      ohbf_contains_many(bad, &keys, &answer),
      ohbf_test_and_add_many(bad, &keys, &answer),
      ohbf_union(bad, good),
      ohbf_union(good, bad),
      ohbf_intersect(bad, good),
      ohbf_intersect(good, bad),
      ohbf_equal(bad, good, &answer),
      ohbf_equal(good, bad, &answer),
      ohbf_copy(bad, NULL, &made),
      ohbf_clear(bad),
      ohbf_save(bad, "filter"),
      ohbf_saved_size(bad, words),
      ohbf_save_buffer(bad, words, sizeof words),
      ohbf_save_stream(bad, write_nothing, NULL),
  };
  for (size_t i = 0; i < COUNT(results); i++) CHECK(results[i] == OHBF_ERR_BAD_HANDLE);
  CHECK(len_of(good) == 0);
}

TEST(misuse_null_handle) {
  refuses_handle(NULL);
  CHECK(strstr(ohbf_last_error(), "NULL"));
  OK(ohbf_free(NULL));
}

TEST(misuse_stale_handle) {
  ohbf_filter *f = new_filter(10, 0.1, NULL);
  OK(ohbf_free(f));
  refuses_handle(f); /* whose slot another filter now has */
  FAILS(ohbf_free(f), OHBF_ERR_BAD_HANDLE, "freed");
}

TEST(misuse_invented_handle) {
  const uintptr_t values[] = {1, 4096, (uintptr_t)values, UINTPTR_MAX};
  for (size_t i = 0; i < COUNT(values); i++) {
    refuses_handle((ohbf_filter *)values[i]);
    CHECK(ohbf_free((ohbf_filter *)values[i]) == OHBF_ERR_BAD_HANDLE);
  }
}

TEST(misuse_null_arguments) {
  ohbf_filter *f = new_filter(10, 0.1, NULL), *made;
  uint64_t words[OHBF_MAX_K] = {5, 7};
  const ohbf_keys keys = ohbf_keys_u64(words, 1);
  INVALID(ohbf_new(10, 0.1, NULL, NULL), "out is NULL");
  INVALID(ohbf_from_sizes(NULL, 2, NULL, &made), "sizes is NULL");
  INVALID(ohbf_plan(10, 0.1, NULL, NULL), "out is NULL");
  INVALID(ohbf_choose_partitions(100, 2, NULL), "out is NULL");
  INVALID(ohbf_describe(f, NULL), "out is NULL");
  INVALID(ohbf_len(f, NULL), "out is NULL");
  INVALID(ohbf_expected_fp_rate(f, NULL), "out is NULL");
  INVALID(ohbf_fill_ratio(f, NULL), "out is NULL");
  INVALID(ohbf_current_fp_rate(f, NULL), "out is NULL");
  INVALID(ohbf_approx_count(f, NULL), "out is NULL");
  INVALID(ohbf_positions(f, "a", 1, NULL, OHBF_MAX_K, NULL), "out is NULL");
  INVALID(ohbf_read_bits(f, 0, NULL, 1), "out is NULL");
  INVALID(ohbf_add(f, NULL, 1), "key is NULL");
  INVALID(ohbf_contains(f, NULL, 1), "key is NULL");
  INVALID(ohbf_test_and_add(f, "a", 1, NULL), "was_present is NULL");
  INVALID(ohbf_test_and_add_u64(f, 1, NULL), "was_present is NULL");
  INVALID(ohbf_add_hash(f, NULL, 1), "lanes is NULL");
  INVALID(ohbf_add_many(f, NULL), "keys is NULL");
  INVALID(ohbf_contains_many(f, &keys, NULL), "out is NULL");
  INVALID(ohbf_test_and_add_many(f, &keys, NULL), "out is NULL");
  INVALID(ohbf_equal(f, f, NULL), "out is NULL");
  INVALID(ohbf_copy(f, NULL, NULL), "out is NULL");
  INVALID(ohbf_save(f, NULL), "path is NULL");
  INVALID(ohbf_load(NULL, NULL, &made), "path is NULL");
  INVALID(ohbf_open(NULL, NULL, &made), "path is NULL");
  INVALID(ohbf_saved_size(f, NULL), "out is NULL");
  INVALID(ohbf_save_buffer(f, NULL, 4096), "out is NULL");
  INVALID(ohbf_load_buffer(NULL, 4096, NULL, &made), "data is NULL");
  INVALID(ohbf_save_stream(f, NULL, NULL), "write is NULL");
  INVALID(ohbf_load_stream(NULL, NULL, NULL, &made), "read is NULL");
  CHECK(len_of(f) == 0 && measure(ohbf_fill_ratio, f) == 0);
  OK(ohbf_add(f, NULL, 0));
}

TEST(misuse_lengths) {
  ohbf_filter *f = new_filter(100, 0.01, NULL);
  uint64_t words[OHBF_MAX_K];
  INVALID(ohbf_add(f, "a", (size_t)-1), "length");
  INVALID(ohbf_positions(f, "a", 1, words, describe(f).k - 1, NULL), "room");
  INVALID(ohbf_read_bits(f, describe(f).byte_count, words, 1), "end");
  INVALID(ohbf_read_bits(f, UINT64_MAX, words, 2), "end");
  INVALID(ohbf_save_buffer(f, words, 8), "room");
  OK(ohbf_read_bits(f, describe(f).byte_count, NULL, 0));
}

TEST(misuse_batches) {
  const char data[] = "abcdefgh";
  const uint64_t words[2] = {0};
  const struct {
    const char *cause;
    ohbf_keys keys;
  } bad[] = {
      {"offset", ohbf_keys_packed32(data, 8, (uint32_t[]){0, 4, 2}, 2)},
      {"offset", ohbf_keys_packed32(data, 8, (uint32_t[]){0, 4, 9}, 2)},
      {"offset", ohbf_keys_packed32(data, 8, (uint32_t[]){(uint32_t)-1, 4, 8}, 2)},
      {"offset", ohbf_keys_packed64(data, 8, (uint64_t[]){0, 4, 2}, 2)},
      {"offset", ohbf_keys_packed64(data, 8, (uint64_t[]){0, 4, (1ull << 32) + 8}, 2)},
      {"offset", ohbf_keys_packed64(data, 8, (uint64_t[]){0, 4, (uint64_t)-1}, 2)},
      {"offsets is NULL", ohbf_keys_packed64(data, 8, NULL, 2)},
      {"data is NULL", ohbf_keys_u64(NULL, 2)},
      {"data is NULL", ohbf_keys_slices((ohbf_slice[]){{data, 1}, {NULL, 1}}, 2)},
      {"aligned", {.kind = OHBF_KEYS_U64, .count = 1, .data = (const char *)words + 1}},
      {"count", ohbf_keys_u64(words, (size_t)-1)},
      {"width", ohbf_keys_fixed(data, 0, 2)},
      {"width", ohbf_keys_padded(data, SIZE_MAX / 2 + 1, 2)},
      {"lanes", ohbf_keys_hashes(words, OHBF_MAX_LANES + 1, 0)},
      {"no hashes", ohbf_keys_hashes(words, 1, 2)},
      {"separators", ohbf_keys_separated("a,b,c", 5, ',', 2)},
      {"separator", {.kind = OHBF_KEYS_SEPARATED, .separator = 256}},
      {"kind", {.kind = 0}},
  };
  ohbf_filter *f = new_filter(100, 0.01, NULL);
  for (size_t i = 0; i < COUNT(bad); i++) {
    bool out[2];
    INVALID(ohbf_add_many(f, &bad[i].keys), bad[i].cause);
    INVALID(ohbf_contains_many(f, &bad[i].keys, out), bad[i].cause);
    INVALID(ohbf_test_and_add_many(f, &bad[i].keys, out), bad[i].cause);
  }
  CHECK(len_of(f) == 0 && measure(ohbf_fill_ratio, f) == 0);
}

TEST(misuse_keys_on_an_external_hash) {
  ohbf_filter *f = new_filter(100, 0.01, OPTIONS(.hash = OHBF_HASH_EXTERNAL));
  const uint64_t lanes[OHBF_MAX_LANES + 1] = {0};
  const ohbf_keys keys = ohbf_keys_u64(lanes, 1);
  FAILS(ohbf_add(f, "a", 1), OHBF_ERR_EXTERNAL_HASH, "external");
  FAILS(ohbf_contains_u64(f, 1), OHBF_ERR_EXTERNAL_HASH, "external");
  FAILS(ohbf_add_many(f, &keys), OHBF_ERR_EXTERNAL_HASH, "external");
  INVALID(ohbf_add_hash(f, lanes, 0), "lanes");
  INVALID(ohbf_add_hash(f, lanes, OHBF_MAX_LANES + 1), "lanes");
  OK(ohbf_add_hash(f, lanes, OHBF_MAX_LANES));
}

TEST(misuse_struct_sizes) {
  struct {
    ohbf_options known;
    uint64_t later;
  } options = {{.struct_size = sizeof options, .seed = 7}, 0};
  ohbf_filter *f = new_filter(10, 0.1, &options.known), *other;
  options.later = 1;
  FAILS(ohbf_new(10, 0.1, &options.known, &other), OHBF_ERR_UNSUPPORTED, "field");
  FAILS(ohbf_new(10, 0.1, OPTIONS(.flags = 1u << 20), &other), OHBF_ERR_UNSUPPORTED, "flag");
  options.known.struct_size = 0;
  CHECK(describe(new_filter(10, 0.1, &options.known)).seed == 7);
  options.known.struct_size = 8;
  INVALID(ohbf_new(10, 0.1, &options.known, &other), "struct_size");
  options.known.struct_size = UINT32_MAX;
  INVALID(ohbf_new(10, 0.1, &options.known, &other), "struct_size");

  struct {
    ohbf_info known;
    uint64_t later, beyond;
  } info = {{.struct_size = sizeof info - 8}, 1, 1};
  OK(ohbf_describe(f, &info.known));
  CHECK(info.known.seed == 7 && info.later == 0 && info.beyond == 1);
  info.known.struct_size = offsetof(ohbf_info, blocks_per_key) - 8;
  INVALID(ohbf_describe(f, &info.known), "struct_size");
}

static void *fail_otherwise(void *unused) {
  CHECK(strcmp(ohbf_last_error(), "") == 0 && ohbf_last_errno() == 0);
  FAILS(ohbf_clear(NULL), OHBF_ERR_BAD_HANDLE, "NULL");
  return unused;
}

TEST(misuse_leaves_a_message_for_its_own_thread) {
  ohbf_filter *f;
  FAILS(ohbf_load("missing", NULL, &f), OHBF_ERR_IO, "missing");
  const char *message = ohbf_last_error();
  OK(pthread_join(start_thread(fail_otherwise, NULL), NULL));
  new_filter(10, 0.1, NULL);
  CHECK(message == ohbf_last_error() && strstr(message, "missing") && ohbf_last_errno() == ENOENT);
  INVALID(ohbf_new(0, 0.1, NULL, &f), "capacity");
  CHECK(ohbf_last_errno() == 0);
}
