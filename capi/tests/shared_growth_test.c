/* Shared files that grow, and processes that cannot follow them. */
#include "kinds.h"

enum { KEYS = 5000, READERS = 4, ABSENT = 64 };

static ohbf_filter *attach(void) {
  ohbf_filter *f;
  OK(ohbf_open("live", OPTIONS(.flags = OHBF_SHARED), &f));
  return f;
}

TEST(shared_child_adds_stages_that_single_calls_see) {
  EACH_VARIANT(v) {
    ohbf_filter *reader = share_small(v, "live"), *tester = attach(), *adder = attach();
    ohbf_filter *each[] = {reader, tester, adder};
    for (size_t i = 0; i < COUNT(each); i++) add_singly(each[i], 0, 10);
    IN_CHILD(add_singly(attach(), 10, KEYS));
    CHECK(has_singly(reader, KEYS - 1, KEYS) && has_singly(reader, 0, KEYS));
    bool was;
    for (uint64_t key = KEYS; key-- > 0;) CHECK(!ohbf_test_and_add_u64(tester, key, &was) && was);
    add_singly(adder, KEYS, 2 * KEYS);
    IN_CHILD(CHECK(has_singly(attach(), 0, 2 * KEYS)), OK(ohbf_clear(attach())));
    CHECK(ohbf_contains_u64(reader, KEYS - 1) == 0);
    add_singly(adder, 0, 10);
    CHECK(has_singly(attach(), 0, 10) && count_range(attach(), 0, KEYS) == 10);
    OK(unlink("live"));
  }
}

TEST(shared_file_is_not_opened_as_a_snapshot) {
  ohbf_filter *f = share_small(0, "live");
  FAILS(ohbf_open("live", NULL, &f), OHBF_ERR_MISMATCH, "shared");
  CHECK(!f && strstr(ohbf_last_error(), "load"));
}

/* The new filter's descriptor gets the old one's number. */
static void attach_again_and_free(ohbf_filter *old) {
  CHECK(len_of(old) == 0);
  for (int fd = 3; fd < 64; fd++) close(fd);
  ohbf_filter *f = attach();
  OK(ohbf_free(old));
  add_range(f, 0, KEYS);
}

TEST(shared_child_may_attach_again_before_it_frees) {
  for (int fd = 3; fd < 64; fd++) close(fd);
  OK(ohbf_free(share_small(0, "live")));
  ohbf_filter *f = attach();
  IN_CHILD(attach_again_and_free(f));
  CHECK(has_range(f, 0, KEYS));
}

static ohbf_filter *follower;
static uint64_t absent[ABSENT];
static atomic_int have_failed;
static atomic_bool stopping;

/* Looks up keys that are absent, singly or as a batch, and returns whether that worked. */
static bool looks_up(bool in_a_batch) {
  const ohbf_keys keys = ohbf_keys_u64(absent, ABSENT);
  bool present[ABSENT];
  const int result = in_a_batch ? ohbf_contains_many(follower, &keys, present)
                                : ohbf_contains_u64(follower, absent[0]);
  CHECK(result == 0 || result == OHBF_ERR_CANNOT_GROW);
  CHECK(!in_a_batch || result || !memchr(present, true, sizeof present));
  return result == 0;
}

static void *look_up_until_it_works(void *index) {
  CHECK(!looks_up((uintptr_t)index % 2));
  have_failed++;
  while (!looks_up((uintptr_t)index % 2)) continue;
  for (int i = 0; i < 100; i++) CHECK(looks_up(i % 2));
  return NULL;
}

static void find_absent_keys(const ohbf_filter *f) {
  uint64_t key = UINT64_C(1) << 40;
  for (int i = 0; i < ABSENT; absent[i++] = key++)
    while (ohbf_contains_u64(f, key)) key++;
}

/* The follower cannot map a stage while another file has its descriptor's number. */
TEST(shared_stage_that_comes_within_reach_gives_the_answer_or_the_error) {
  const int other_file = open("/dev/null", O_RDONLY);
  for (long round = soak_count(40, 2000); round > 0; round--) {
    ohbf_filter *leader = share_small(round % VARIANTS, "live");
    const int number = dup(other_file);
    OK(close(number));
    follower = attach();
    const int own_file = dup(number);
    CHECK(dup2(other_file, number) == number);
    add_range(leader, 0, 2000);
    find_absent_keys(leader);

    pthread_t readers[READERS];
    for (uintptr_t i = 0; i < READERS; i++)
      readers[i] = start_thread(look_up_until_it_works, (void *)i);
    while (have_failed < READERS) sched_yield();
    CHECK(dup2(own_file, number) == number);
    for (int i = 0; i < READERS; i++) OK(pthread_join(readers[i], NULL));
    have_failed = 0;
    CHECK(has_singly(follower, 0, 2000));
    CHECK(!ohbf_free(follower) && !ohbf_free(leader) && !close(own_file) && !unlink("live"));
  }
}

static void *look_up_beside_a_failing_writer(void *index) {
  while (!stopping) CHECK(((uintptr_t)index % 2 ? has_range : has_singly)(follower, 0, 100));
  CHECK(*ohbf_last_error() == '\0');
  return NULL;
}

TEST(shared_failure_to_grow_reaches_only_the_writer) {
  EACH_VARIANT(v) {
    follower = share_small(v, "live");
    add_range(follower, 0, 100);
    pthread_t readers[2];
    for (uintptr_t i = 0; i < 2; i++)
      readers[i] = start_thread(look_up_beside_a_failing_writer, (void *)i);
    struct stat file;
    OK(stat("live", &file));
    set_limit(RLIMIT_FSIZE, (rlim_t)file.st_size);
    ohbf_status status = OHBF_OK;
    uint64_t key = 100;
    while (status == OHBF_OK && key < KEYS) status = ohbf_add_u64(follower, key++);
    CHECK(status == OHBF_ERR_CANNOT_GROW && ohbf_last_errno() == EFBIG);
    for (int i = 0; i < 2; i++) CHECK(ohbf_add_u64(follower, key++) == OHBF_ERR_CANNOT_GROW);

    set_limit(RLIMIT_FSIZE, RLIM_INFINITY);
    ohbf_filter *newcomer = attach(); /* which tries again at once */
    add_range(newcomer, key, KEYS);
    stopping = true;
    for (int i = 0; i < 2; i++) OK(pthread_join(readers[i], NULL));
    stopping = false;
    CHECK(has_singly(follower, 0, KEYS) && details_of(follower).stages > 1);
    OK(unlink("live"));
  }
}

enum { LOCKS = 4096, BATCH = 100 };

static void test_and_add_a_batch(ohbf_filter *f, bool *was) {
  uint64_t integers[BATCH];
  for (int i = 0; i < BATCH; i++) integers[i] = ~(uint64_t)i;
  const ohbf_keys keys = ohbf_keys_u64(integers, BATCH);
  OK(ohbf_test_and_add_many(f, &keys, was));
}

/* The child has found its keys absent, and waits for the first one's lock, when it is stopped. By
 * the time that it wakes, they are in a stage that it has never seen. */
TEST(shared_child_that_loses_its_turn_looks_again) {
  bool *theirs = mmap(NULL, BATCH, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  for (int v = 1; v < VARIANTS; v += 2) {
    ohbf_filter *f = share_small(v, "live");
    const int fd = open("live", O_RDWR);
    const size_t size = (size_t)lseek(fd, 0, SEEK_END); /* the locks end a file of one stage */
    char *root = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    atomic_uint *locks = (atomic_uint *)(root + size) - LOCKS;
    add_range(f, 0, 1300);
    for (int i = 0; i < LOCKS; i++) locks[i] = 1;
    const pid_t child = fork_child();
    if (!child) {
      test_and_add_a_batch(f, theirs);
      end_child();
    }
    for (int i = 0; locks[i] < 2; i = (i + 1) % LOCKS) continue; /* a waiter leaves a mark */
    CHECK(!kill(child, SIGSTOP) && waitpid(child, NULL, WUNTRACED) == child);
    for (int i = 0; i < LOCKS; i++) locks[i] = 0;

    bool ours[BATCH];
    add_range(f, 1300, KEYS);
    test_and_add_a_batch(f, ours);
    CHECK(!kill(child, SIGCONT) && succeeds(child));
    for (int i = 0; i < BATCH; i++) CHECK(ours[i] || theirs[i]);
    OK(unlink("live"));
  }
}
