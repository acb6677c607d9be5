/* Batches on several cores: ohbf_options.threads. */
#include "support.h"

enum { KEYS = 300000, WIDTH = 8 };

static uint64_t threads_of(const ohbf_filter *f) {
  uint64_t threads;
  OK(ohbf_threads(f, &threads));
  return threads;
}

TEST(cores_give_the_same_bits_and_answers) {
  static char padded[KEYS][WIDTH], separated[KEYS * WIDTH];
  static ohbf_slice slices[KEYS];
  static bool answers[2][KEYS];
  size_t len = 0;
  for (size_t i = 0; i < KEYS; i++) {
    const size_t n = i % 1000 ? (size_t)snprintf(padded[i], WIDTH, "%zu", i * 7 % 200003) : 0;
    slices[i] = (ohbf_slice){padded[i], n};
    len += (size_t)snprintf(separated + len, WIDTH + 1, "%.7s,", padded[i]);
  }
  const ohbf_keys batches[] = {ohbf_keys_padded(padded, WIDTH, KEYS),
                               ohbf_keys_slices(slices, KEYS),
                               ohbf_keys_separated(separated, len - 1, ',', KEYS)};
  for (size_t b = 0; b < COUNT(batches); b++) {
    ohbf_filter *filters[2];
    for (int i = 0; i < 2; i++) {
      ohbf_options options = shape((int)b + 1, 0);
      options.threads = 2 * (uint64_t)i;
      filters[i] = new_filter(KEYS / 2, 0.05, &options);
      OK(ohbf_test_and_add_many(filters[i], &batches[b], answers[i]));
    }
    CHECK(memcmp(answers[0], answers[1], KEYS) == 0);
    CHECK(equal(filters[0], filters[1]) && len_of(filters[0]) == len_of(filters[1]));
  }
}

TEST(cores_are_an_option_of_the_handle) {
  ohbf_filter *f = new_filter(10, 0.1, OPTIONS(.threads = 3)), *other;
  CHECK(threads_of(f) == 3 && threads_of(new_filter(10, 0.1, NULL)) == 1);
  CHECK(!ohbf_copy(f, NULL, &other) && threads_of(other) == 3);
  CHECK(!ohbf_copy(f, OPTIONS(.threads = 1), &other) && threads_of(other) == 1);
  CHECK(!ohbf_save(f, "f") && !ohbf_load("f", NULL, &other) && threads_of(other) == 1);
  INVALID(ohbf_new(10, 0.1, OPTIONS(.threads = 257), &other), "from 1 to 256");
  INVALID(ohbf_load("f", OPTIONS(.threads = UINT64_MAX), &other), "threads");
}

#ifndef _WIN32 /* which maps no file and has no fork */
TEST(cores_turn_a_fault_into_an_error) {
  static uint64_t integers[KEYS];
  static bool out[KEYS];
  const ohbf_keys keys = ohbf_keys_u64(integers, KEYS);
  for (int i = 0; i < KEYS; i++) integers[i] = (uint64_t)i;
  for (int i = 0; i < SHAPES; i++) {
    ohbf_options options = shape(i, 0);
    ohbf_filter *mapped;
    options.threads = 2;
    OK(ohbf_save(new_filter(100000, 0.01, &options), "filter"));
    CHECK(!ohbf_open("filter", &options, &mapped) && !truncate("filter", 80000));
    FAILS(ohbf_add_many(mapped, &keys), OHBF_ERR_INTERNAL, "cut short");
    OK(truncate("filter", 0));
    FAILS(ohbf_contains_many(mapped, &keys, out), OHBF_ERR_INTERNAL, "cut short");
  }
}

TEST(fork_keeps_the_number_of_cores) {
  ohbf_filter *f = new_filter(KEYS, 0.01, OPTIONS(.layout = OHBF_LAYOUT_BLOCKED, .threads = 2));
  add_range(f, 0, KEYS / 2);
  const pid_t child = fork_child();
  add_range(f, KEYS / 2, KEYS);
  CHECK(threads_of(f) == 2 && count_range(f, 0, KEYS) == KEYS);
  if (!child) end_child();
  CHECK(succeeds(child));
}
#endif
