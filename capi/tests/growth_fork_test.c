/* A forked child goes on with filters that have grown, or that other threads are writing. */
#include "kinds.h"

enum { KEYS = 5000, RUN = 1000 };

static void grow_further(ohbf_filter *f, uint64_t has) {
  const uint32_t stages = details_of(f).stages;
  CHECK(has_singly(f, 0, has) && has_range(f, 0, has));
  add_singly(f, has, 2 * has);
  add_range(f, 2 * has, 3 * has);
  CHECK(has_singly(f, 0, 3 * has) && details_of(f).stages > stages);
}

TEST(fork_keeps_a_grown_filter_whole_and_growing) {
  EACH_VARIANT(v) {
    ohbf_filter *f = new_small(v, 1e-4, 0), *before, *opened;
    add_singly(f, 0, KEYS);
    CHECK(!ohbf_copy(f, NULL, &before) && !ohbf_save(f, "saved") &&
          !ohbf_open("saved", NULL, &opened));
    IN_CHILD(grow_further(opened, KEYS), grow_further(f, KEYS), force_collections();
             IN_CHILD(grow_further(f, 3 * KEYS), OK(ohbf_free(f))));
    CHECK(equal(f, before) && equal(opened, before));
  }
}

/* A writer fills one small filter after another, so that a fork meets it in its turn, and at
 * times while it adds a stage. */
static struct writer {
  ohbf_filter *_Atomic filter;
  _Atomic uint64_t acknowledged;
  int variant;
  bool in_batches;
  atomic_bool stopping;
} writers[2];

static void *keep_writing(void *argument) {
  struct writer *w = argument;
  while (!w->stopping) {
    w->acknowledged = 0;
    OK(ohbf_free(atomic_exchange(&w->filter, new_small(w->variant, 1e-4, 0))));
    for (uint64_t first = 0; first < 10 * RUN; w->acknowledged = first += RUN)
      (w->in_batches ? add_range : add_singly)(w->filter, first, first + RUN);
  }
  return NULL;
}

static void write_in_their_place(long round) {
  for (size_t i = 0; i < COUNT(writers); i++) {
    ohbf_filter *f = writers[i].filter;
    const uint64_t far = UINT64_C(1) << 40;
    (round % 2 ? add_range : add_singly)(f, far, far + 10 * RUN);
    CHECK(has_range(f, far, far + 10 * RUN) && has_range(f, 0, writers[i].acknowledged));
    CHECK(!ohbf_clear(f) && !ohbf_free(f));
  }
}

TEST(busy_writers_turn_does_not_hang_a_child) {
  EACH_VARIANT(v) {
    pthread_t threads[COUNT(writers)];
    for (size_t i = 0; i < COUNT(writers); i++) {
      writers[i] = (struct writer){.variant = v, .in_batches = i};
      threads[i] = start_thread(keep_writing, &writers[i]);
      while (!writers[i].filter) sched_yield();
    }
    for (long round = soak_count(4, 200); round > 0; round--) IN_CHILD(write_in_their_place(round));
    for (size_t i = 0; i < COUNT(writers); i++) {
      writers[i].stopping = true;
      OK(pthread_join(threads[i], NULL));
    }
  }
}
