/* Concurrent handles, and a free that races calls. */
#include "support.h"

enum { THREADS = 4, KEYS = 20000, RUN = 100 };

static ohbf_filter *_Atomic shared;
static pthread_barrier_t start;

static void race(void *(*run)(void *)) {
  pthread_t threads[THREADS];
  OK(pthread_barrier_init(&start, NULL, THREADS));
  for (uintptr_t i = 0; i < THREADS; i++) threads[i] = start_thread(run, (void *)i);
  for (int i = 0; i < THREADS; i++) OK(pthread_join(threads[i], NULL));
}

static void *add_a_share(void *argument) {
  const uint64_t index = (uintptr_t)argument;
  pthread_barrier_wait(&start);
  for (uint64_t first = index * RUN; first < KEYS; first += THREADS * RUN) {
    if (index % 2) add_range(shared, first, first + RUN);
    for (uint64_t i = first; index % 2 == 0 && i < first + RUN; i++) OK(ohbf_add_u64(shared, i));
    CHECK(count_range(shared, first, first + RUN) == RUN);
  }
  return NULL;
}

TEST(threads_lose_no_key) {
  for (int i = 0; i < SHAPES; i++) {
    const ohbf_options options = shape(i, OHBF_CONCURRENT);
    ohbf_filter *alone = new_filter(KEYS, 0.01, &options);
    add_range(alone, 0, KEYS);
    shared = new_filter(KEYS, 0.01, &options);
    race(add_a_share);
    CHECK(equal(shared, alone) && len_of(shared) == KEYS);
  }
}

static atomic_int times_new[KEYS];

static void *test_and_add_all(void *in_batches) {
  for (uint64_t first = 0; first < KEYS; first += RUN) {
    uint64_t integers[RUN];
    bool was[RUN];
    for (int i = 0; i < RUN; i++) integers[i] = first + i;
    const ohbf_keys keys = ohbf_keys_u64(integers, RUN);
    pthread_barrier_wait(&start);
    if ((uintptr_t)in_batches % 2)
      OK(ohbf_test_and_add_many(shared, &keys, was));
    else
      for (int i = 0; i < RUN; i++) OK(ohbf_test_and_add_u64(shared, integers[i], &was[i]));
    for (int i = 0; i < RUN; i++) times_new[first + i] += !was[i];
  }
  return NULL;
}

TEST(threads_see_a_key_as_new_at_most_once) {
  for (int i = 0; i < SHAPES; i++) {
    const ohbf_options options = shape(i, OHBF_CONCURRENT);
    shared = new_filter(KEYS, 1e-4, &options);
    race(test_and_add_all);
    uint64_t total = 0;
    for (int key = 0; key < KEYS; key++) {
      const int times = atomic_exchange(&times_new[key], 0);
      CHECK(times <= 1);
      total += (uint64_t)times;
    }
    CHECK(total == len_of(shared) && total > KEYS - 10 && count_range(shared, 0, KEYS) == KEYS);
  }
}

static atomic_int frees;

/* Every thread calls until the filter is gone; two of them, after a while, free it. */
static void *call_until_freed(void *argument) {
  static const uint64_t integers[2000];
  const ohbf_keys keys = ohbf_keys_u64(integers, COUNT(integers));
  const uintptr_t index = (uintptr_t)argument;
  pthread_barrier_wait(&start);
  ohbf_status status = OHBF_OK;
  for (int calls = 0; status == OHBF_OK; calls++) {
    status = index % 2 ? ohbf_add_many(shared, &keys) : ohbf_union(shared, shared);
    if (index < 2 && calls == 3) frees += ohbf_free(shared) == OHBF_OK;
    sched_yield();
  }
  FAILS(status, OHBF_ERR_BAD_HANDLE, "freed");
  return NULL;
}

TEST(threads_may_race_a_free) {
  for (int round = 1; round <= 100; round++) {
    shared = new_filter(100000, 0.01, OPTIONS(.flags = OHBF_CONCURRENT, .layout = 2));
    race(call_until_freed);
    CHECK(frees == round);
  }
}
