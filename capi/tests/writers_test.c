/* Many threads write and read one filter, with no option set, while it grows. */
#include "kinds.h"

enum { WRITERS = 6, READERS = 2, RUN = 50, KEYS = 160 * RUN };

static ohbf_filter *filter;
static pthread_barrier_t start;
static atomic_int writing;
static atomic_uchar times_new[KEYS];
static _Atomic uint64_t acknowledged[WRITERS]; /* how many of its own keys each has added */

static uint64_t own_key(uintptr_t writer, uint64_t index) {
  return (writer + UINT64_C(1)) << 32 | index;
}

/* Adds its own keys, and races the others for the common ones. It takes turns at the two ways. */
static void *write_keys(void *argument) {
  const uintptr_t writer = (uintptr_t)argument;
  for (uint64_t first = 0; first < KEYS; first += RUN) {
    const bool in_batches = (writer + first / RUN) % 2;
    uint64_t common[RUN];
    bool was[RUN];
    for (int i = 0; i < RUN; i++) common[i] = first + i;
    const ohbf_keys keys = ohbf_keys_u64(common, RUN);
    if (first % (10 * RUN) == 0) pthread_barrier_wait(&start);
    if (in_batches) OK(ohbf_test_and_add_many(filter, &keys, was));
    for (int i = 0; i < RUN && !in_batches; i++)
      OK(ohbf_test_and_add_u64(filter, common[i], &was[i]));
    for (int i = 0; i < RUN; i++) times_new[first + i] += !was[i];
    (in_batches ? add_singly : add_range)(filter, own_key(writer, first),
                                          own_key(writer, first + RUN));
    acknowledged[writer] = first + RUN;
  }
  writing--;
  return NULL;
}

/* Looks for keys whose adds have returned: each writer's latest, and some earlier ones. */
static void *read_keys(void *in_batches) {
  for (uint64_t random = 1; writing; sched_yield()) {
    const uintptr_t writer = next_random(&random) % WRITERS;
    uint64_t end = acknowledged[writer];
    if (end == 0) continue;
    if (next_random(&random) % 2) end = RUN + next_random(&random) % (end - RUN + 1);
    CHECK((in_batches ? has_range : has_singly)(filter, own_key(writer, end - RUN),
                                                own_key(writer, end)));
  }
  return NULL;
}

static void race_on_each_variant(uint32_t flags) {
  OK(pthread_barrier_init(&start, NULL, WRITERS));
  EACH_VARIANT(v) {
    pthread_t threads[WRITERS + READERS];
    filter = new_small(v, 1e-4, flags);
    writing = WRITERS;
    for (uintptr_t i = 0; i < WRITERS; i++) threads[i] = start_thread(write_keys, (void *)i);
    for (uintptr_t i = 0; i < READERS; i++)
      threads[WRITERS + i] = start_thread(read_keys, (void *)i);
    for (size_t i = 0; i < COUNT(threads); i++) OK(pthread_join(threads[i], NULL));

    uint64_t fresh = 0;
    for (int key = 0; key < KEYS; key++) {
      CHECK(times_new[key] <= 1);
      fresh += atomic_exchange(&times_new[key], 0);
    }
    CHECK(fresh > KEYS - 20 && details_of(filter).stages >= 6);
    CHECK(has_range(filter, 0, KEYS));
    for (uintptr_t i = 0; i < WRITERS; i++) {
      CHECK(has_range(filter, own_key(i, 0), own_key(i, KEYS)));
      acknowledged[i] = 0;
    }
    OK(ohbf_free(filter));
  }
}

TEST(writers_lose_no_key_and_none_is_new_twice) { race_on_each_variant(0); }

TEST(writers_that_run_at_once_do_as_well) { race_on_each_variant(OHBF_CONCURRENT); }

TEST(writers_may_say_that_they_are_alone) {
  ohbf_filter *f;
  INVALID(ohbf_new(10, 0.1, OPTIONS(.flags = OHBF_CONCURRENT | OHBF_SINGLE_WRITER), &f), "writer");
  EACH_VARIANT(v) {
    ohbf_filter *alone = new_small(v, 0.01, OHBF_SINGLE_WRITER), *usual = new_small(v, 0.01, 0);
    add_singly(alone, 0, 5000);
    add_singly(usual, 0, 5000);
    CHECK(equal(alone, usual) && describe(usual).flags == 0);
    CHECK(!ohbf_copy(alone, NULL, &f) && describe(f).flags == OHBF_SINGLE_WRITER);
    OK(ohbf_copy(alone, OPTIONS(.flags = OHBF_CONCURRENT), &f));
    CHECK(describe(f).flags == OHBF_CONCURRENT);
  }
}
