/* A table's columns as batches. The engine's own tests try many more values. */
#include "support.h"

#define ZEROS "\0\0\0\0\0\0\0"
#define KEY(text)                                                                                  \
  { text, sizeof text - 1 }

static void check_keys(ohbf_keys keys, const ohbf_slice *expected) {
  for (int i = 0; i < SHAPES; i++) {
    const ohbf_options options = shape(i, 0);
    ohbf_filter *batched = new_filter(100, 1e-6, &options),
                *singly = new_filter(100, 1e-6, &options);
    OK(ohbf_add_many(batched, &keys));
    for (size_t j = 0; j < keys.count; j++) OK(ohbf_add(singly, expected[j].data, expected[j].len));
    CHECK(equal(batched, singly) && len_of(batched) == keys.count);
    OK(ohbf_free(batched));
    OK(ohbf_free(singly));
  }
}

TEST(batch_of_instants_and_dates) {
  const ohbf_slice expected[] = {KEY("\x80\x51\x01\0\0\0\0\0" ZEROS "\0"),
                                 KEY("\x80\xae\xfe\xff\xff\xff\xff\xff" ZEROS "\0")};
  const int32_t days[] = {1, -1};
  check_keys(ohbf_keys_dates(days, 2), expected);
  for (int64_t unit = 1; unit <= 1000000000; unit *= 1000) {
    const int64_t ticks[] = {86400 * unit, -86400 * unit};
    check_keys(ohbf_keys_instants(ticks, (size_t)unit, 2), expected);
  }
}

TEST(batch_of_decimals) {
  const int64_t values[] = {500, -50};
  check_keys(ohbf_keys_decimals(values, 8, 2, 2), (ohbf_slice[]){KEY("\5" ZEROS), KEY("-0.5")});
  check_keys(ohbf_keys_decimals(values, 8, -17, 1), (ohbf_slice[]){KEY("50000000000000000000")});
}

TEST(batch_of_views_and_dictionaries) {
  const ohbf_slice buffers[] = {{NULL, 0}, KEY("..more than twelve")};
  const char views[] = "\2\0\0\0hi" ZEROS "\0\0\0"
                       "\20\0\0\0more\1\0\0\0\2\0\0\0";
  const ohbf_slice expected[] = {KEY("hi"), KEY("more than twelve"), KEY("hi")};
  const ohbf_keys viewed = ohbf_keys_views(views, buffers, 2, 2);
  check_keys(viewed, expected);
  check_keys(ohbf_keys_indexed(&viewed, (uint32_t[]){0, 1, 0}, 3), expected);
  check_keys(ohbf_keys_indexed(&viewed, (uint32_t[]){1}, 1), expected + 1);
}

TEST(batch_of_rows) {
  const ohbf_slice left[] = {KEY("ab"), KEY("a"), {(void *)1, 0}};
  const ohbf_keys columns[] = {ohbf_keys_slices(left, 3), ohbf_keys_padded("c\0bc\0", 2, 3)};
  const ohbf_keys rows = ohbf_keys_rows(columns, 2, 3);
  check_keys(rows, (ohbf_slice[]){KEY("\2\0\0\0ab\1\0\0\0c"), KEY("\1\0\0\0a\2\0\0\0bc"),
                                  KEY(ZEROS "\0")});
  check_keys(ohbf_keys_rows(&rows, 1, 3),
             (ohbf_slice[]){KEY("\13\0\0\0\2\0\0\0ab\1\0\0\0c"),
                            KEY("\13\0\0\0\1\0\0\0a\2\0\0\0bc"), KEY("\10\0\0\0" ZEROS "\0")});
}

TEST(misuse_of_columns) {
  ohbf_filter *f = new_filter(100, 0.01, NULL);
  const int64_t values[4] = {0};
  const ohbf_keys two = ohbf_keys_instants(values, 1, 2);
  const ohbf_keys hashes = ohbf_keys_hashes((const uint64_t *)values, 1, 2);
  const ohbf_keys separated = ohbf_keys_separated("a,b", 3, ',', 2);
  const ohbf_slice buffer = KEY("thirteen long");
  ohbf_keys endless, doubling[20][2] = {{two, two}};
  endless = ohbf_keys_rows(&endless, 1, 2);
  for (int i = 1; i < 20; i++)
    doubling[i][0] = doubling[i][1] = ohbf_keys_rows(doubling[i - 1], 2, 2);

  const struct {
    ohbf_keys keys;
    const char *cause;
  } cases[] = {
      {ohbf_keys_instants(values, 60, 2), "ticks, not 60"},
      {ohbf_keys_instants(NULL, 1, 2), "NULL"},
      {ohbf_keys_decimals(values, 3, 0, 2), "bytes, not 3"},
      {ohbf_keys_decimals(values, 8, INT32_MIN, 2), "scale"},
      {ohbf_keys_views((uint32_t[]){13, 0, 1, 0}, &buffer, 1, 1), "view 0 is out of bounds"},
      {ohbf_keys_views((uint32_t[]){13, 0, 0, 1}, &buffer, 1, 1), "view 0 is out of bounds"},
      {ohbf_keys_views((uint32_t[]){13, 0, 0, UINT32_MAX}, &buffer, 1, 1), "out of bounds"},
      {ohbf_keys_indexed(&two, (uint32_t[]){1, 2}, 2), "index 1 is 2"},
      {ohbf_keys_indexed(NULL, (uint32_t[]){0}, 1), "NULL"},
      {ohbf_keys_rows(&two, 1, 3), "column 0 has 2 keys"},
      {ohbf_keys_rows(&hashes, 1, 2), "not hashes"},
      {ohbf_keys_rows(&separated, 1, 2), "separated"},
      {endless, "32 deep"},
      {doubling[19][0], "65536 columns"},
  };
  for (size_t i = 0; i < COUNT(cases); i++)
    INVALID(ohbf_add_many(f, &cases[i].keys), cases[i].cause);
  CHECK(len_of(f) == 0 && measure(ohbf_fill_ratio, f) == 0);
  OK(ohbf_free(f));
}

TEST(filter_subsets) {
  ohbf_filter *few = new_filter(1000, 1e-4, NULL), *many = new_filter(1000, 1e-4, NULL);
  ohbf_filter *other = new_filter(1000, 1e-4, BLOCKED);
  add_range(few, 0, 10);
  add_range(many, 0, 100);
  bool within = false;
  CHECK(ohbf_is_subset(few, many, &within) == OHBF_OK && within);
  CHECK(ohbf_is_subset(many, few, &within) == OHBF_OK && !within);
  FAILS(ohbf_is_subset(few, other, &within), OHBF_ERR_MISMATCH, "layout");
  INVALID(ohbf_is_subset(few, many, NULL), "out is NULL");
  OK(ohbf_free(few));
  OK(ohbf_free(many));
  OK(ohbf_free(other));
}
