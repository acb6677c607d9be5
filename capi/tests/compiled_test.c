/* Direct calls to compiled Go, for every filter. Batches always enter the runtime, so they are
 * the measure. */
#include "kinds.h"

#if defined(__linux__) && (defined(__x86_64__) || defined(__aarch64__))

enum { KEYS = 2500, LONGEST = 300 };

/* A choice is a kind, a layout with a hash, a rate, and a way for writers to work. */
enum { CHOICES = 3 * SHAPES * 2 };

static ohbf_filter *new_choice(int choice, bool shared) {
  const uint32_t writers[] = {0, OHBF_CONCURRENT, OHBF_SINGLE_WRITER, OHBF_STRICT};
  ohbf_options options = shape(choice % SHAPES, writers[(choice + choice / SHAPES) % 4]);
  options.kind = OHBF_KIND_PLAIN + choice / SHAPES % 3;
  options.seed = choice % 3 ? 0 : 7;
  if (options.kind == OHBF_KIND_EXPIRING) {
    options.ttl_ns = HOUR_NS;
    options.flags |= OHBF_MANUAL_CLOCK;
  }
  ohbf_filter *f = new_filter(500, choice < CHOICES / 2 ? 0.02 : 1e-8, &options), *result = f;
  if (shared) {
    unlink("live");
    OK(ohbf_share(f, "live", &result));
    OK(ohbf_free(f));
  }
  return result;
}

static unsigned char text[KEYS + LONGEST];
static ohbf_slice keys[KEYS];

/* The keys have every length, and some come twice. */
static void make_keys(void) {
  uint64_t state = 1;
  for (size_t i = 0; i < sizeof text; i++) text[i] = (unsigned char)next_random(&state);
  for (size_t i = 0; i < KEYS; i++)
    keys[i] = i % 7 == 6 ? keys[i / 2] : (ohbf_slice){text + i, i % LONGEST};
}

static void check_same(const ohbf_filter *singly, const ohbf_filter *batched) {
  static bool answers[KEYS];
  const ohbf_keys all = ohbf_keys_slices(keys, KEYS);
  CHECK(equal(singly, batched) && len_of(singly) == len_of(batched));
  OK(ohbf_contains_many(batched, &all, answers));
  for (size_t i = 0; i < KEYS; i++)
    CHECK(ohbf_contains(singly, keys[i].data, keys[i].len) == answers[i]);
}

/* Takes a filter to five times its capacity, a fifth of the keys at a time. */
static void compare_with_batches(int choice, bool shared) {
  enum { PART = KEYS / 5 };
  ohbf_filter *singly = new_choice(choice, shared), *batched = new_choice(choice, false);
  const uint32_t kind = details_of(singly).kind;
  for (size_t part = 0; part < 5; part++) {
    const ohbf_slice *own = keys + part * PART;
    const ohbf_keys batch = ohbf_keys_slices(own, PART);
    bool answers[PART], was;
    OK(part % 2 ? ohbf_add_many(batched, &batch)
                : ohbf_test_and_add_many(batched, &batch, answers));
    for (size_t i = 0; i < PART; i++) {
      OK(part % 2 ? ohbf_add(singly, own[i].data, own[i].len)
                  : ohbf_test_and_add(singly, own[i].data, own[i].len, &was));
      CHECK(part % 2 || was == answers[i]);
    }
    if (kind == OHBF_KIND_COUNTING) {
      const ohbf_keys some = ohbf_keys_slices(own, PART / 5);
      OK(ohbf_remove_many(batched, &some, answers));
      for (size_t i = 0; i < some.count; i++) {
        OK(ohbf_remove(singly, own[i].data, own[i].len, &was));
        CHECK(was == answers[i]);
      }
    } else if (kind == OHBF_KIND_EXPIRING) {
      OK(ohbf_advance(singly, (part + 1) * HOUR_NS / 3));
      OK(ohbf_advance(batched, (part + 1) * HOUR_NS / 3));
    }
    if (part % 4 == 0) check_same(singly, batched);
  }
  CHECK(details_of(singly).stages > 1);

  uint64_t size;
  ohbf_filter *view;
  char *block = saved_at_odd_address(singly, &size);
  OK(ohbf_view(block + 1, size, NULL, &view));
  check_same(view, batched);
  OK(ohbf_free(view));
  OK(ohbf_free(singly));
  OK(ohbf_free(batched));
  free(block);
}

static atomic_bool finished;

static void *collect(void *unused) {
  while (!finished) force_collections();
  return unused;
}

/* Without SA_ONSTACK, this runs on the stack of the call that it interrupts. */
static void scribble(int signal_number) {
  volatile char room[2048];
  for (size_t i = 0; i < sizeof room; i++) room[i] = (char)signal_number;
}

TEST(compiled_calls_equal_batches_under_signals_and_collections) {
  make_keys();
  CHECK(sigaction(SIGALRM, &(struct sigaction){.sa_handler = scribble, .sa_flags = SA_RESTART},
                  NULL) == 0);
  const pthread_t collector = start_thread(collect, NULL);
  keep_signalling(SIGALRM);
  for (int choice = 0; choice < CHOICES; choice++) compare_with_batches(choice, choice % 5 == 0);
  finished = true;
  pthread_join(collector, NULL);
}

/* The child of a fork cannot start a runtime under this limit, so only direct calls work there. */
TEST(compiled_calls_need_no_runtime) {
  enum { ADDED = 1500 };
  ohbf_filter *filters[CHOICES + 1], *usual = new_filter(100, 0.01, BLOCKED);
  for (int choice = 0; choice < CHOICES; choice++) {
    filters[choice] = new_choice(choice, choice % 5 == 0);
    add_singly(filters[choice], 0, choice % 2 ? ADDED : ADDED / 10);
  }
  filters[CHOICES] = new_filter(1000, 0.01, OPTIONS(.ttl_ns = 10000 * HOUR_NS));
  add_singly(filters[CHOICES], 0, ADDED / 10);
  OK(ohbf_add(usual, "alice", 5));
  uint64_t size;
  char *saved = saved_at_odd_address(usual, &size);
  CHECK(ohbf_contains_saved(saved + 1, size, "alice", 5) == 1);

  const pid_t child = fork_child();
  if (!child) {
    set_limit(RLIMIT_FSIZE, 0);
    CHECK(ohbf_contains_saved(saved + 1, size, "alice", 5) == 1);
    CHECK(ohbf_contains_saved(saved + 1, size, "bob", 3) == 0);
    CHECK(ohbf_len(usual, &size) == OHBF_ERR_FORKED);
    for (int choice = 0; choice <= CHOICES; choice++) {
      bool was;
      CHECK(has_singly(filters[choice], 0, choice % 2 ? ADDED : ADDED / 10));
      OK(ohbf_add(filters[choice], "alice", 5));
      OK(ohbf_test_and_add(filters[choice], "alice", 5, &was));
      CHECK(was && ohbf_contains(filters[choice], "alice", 5) == 1);
      if (choice / SHAPES % 3 == 1) OK(ohbf_remove(filters[choice], "alice", 5, &was));
    }
    _exit(0);
  }
  CHECK(succeeds(child));
  for (int choice = 0; choice <= CHOICES; choice++) OK(ohbf_free(filters[choice]));
  OK(ohbf_free(usual));
  free(saved);
}

TEST(compiled_faults_are_errors_that_leave_no_lock_held) {
  EACH_VARIANT(v) {
    ohbf_filter *made = new_variant(v), *f;
    OK(ohbf_save(made, "saved"));
    OK(ohbf_open("saved", OPTIONS(.flags = v % 4 < 2 ? 0 : OHBF_CONCURRENT), &f));
    OK(ohbf_add_u64(f, 1));
    CHECK(truncate("saved", 0) == 0);
    for (int round = 0; round < 3; round++) {
      bool was;
      FAILS(ohbf_contains_u64(f, 1), OHBF_ERR_INTERNAL, "memory fault");
      FAILS(ohbf_add_u64(f, 2), OHBF_ERR_INTERNAL, "memory fault");
      FAILS(ohbf_test_and_add_u64(f, 2, &was), OHBF_ERR_INTERNAL, "memory fault");
    }
    OK(ohbf_free(f));
    OK(ohbf_free(made));
  }
}

#endif

TEST(saved_bytes_answer_as_their_filter_does) {
  EACH_VARIANT(v) {
    ohbf_filter *f = new_small(v, 0.05, 0);
    for (uint64_t added = 500; added <= 3000; added += 2500) {
      uint64_t size;
      add_range(f, 0, added);
      char *block = saved_at_odd_address(f, &size);
      for (uint64_t key = 0; key < 4000; key += 7)
        CHECK(ohbf_contains_saved(block + 1, size, &key, 8) == ohbf_contains(f, &key, 8));
      FAILS(ohbf_contains_saved(block + 1, size - 1, "", 0), OHBF_ERR_CORRUPT, "truncated");
      INVALID(ohbf_contains_saved(NULL, size, "", 0), "data is NULL");
      free(block);
    }
    OK(ohbf_free(f));
  }
}
