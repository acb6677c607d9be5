/* Single calls on a blocked filter, which run the kernels without entering Go. Batches always enter
 * Go, so they are what these tests compare with. */
#include "kinds.h"

#ifndef _WIN32
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <malloc.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#endif

enum { PAGE = 4096, LONGEST = 250 }; /* a little past the longest key that the kernels take */

/* Returns a page with an unreadable one on each side. */
static unsigned char *guarded_page(void) {
  unsigned char *pages = mmap(NULL, 3 * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  OK(mprotect(pages + PAGE, PAGE, PROT_READ | PROT_WRITE));
  return pages + PAGE;
}

/* The one kind of key that a call takes. */
struct key {
  enum { BYTES, INTEGER, HASH } kind;
  const void *data;
  size_t len;
};

static int contains(const ohbf_filter *f, struct key k) {
  if (k.kind == INTEGER) return ohbf_contains_u64(f, *(const uint64_t *)k.data);
  return k.kind == HASH ? ohbf_contains_hash(f, k.data, k.len) : ohbf_contains(f, k.data, k.len);
}

static ohbf_status add(ohbf_filter *f, struct key k) {
  if (k.kind == INTEGER) return ohbf_add_u64(f, *(const uint64_t *)k.data);
  return k.kind == HASH ? ohbf_add_hash(f, k.data, k.len) : ohbf_add(f, k.data, k.len);
}

static ohbf_status test_and_add(ohbf_filter *f, struct key k, bool *was) {
  if (k.kind == INTEGER) return ohbf_test_and_add_u64(f, *(const uint64_t *)k.data, was);
  return k.kind == HASH ? ohbf_test_and_add_hash(f, k.data, k.len, was)
                        : ohbf_test_and_add(f, k.data, k.len, was);
}

static void check_key(ohbf_filter *singly, ohbf_filter *batched, struct key k, bool by_add) {
  const ohbf_slice slice = {k.data, k.len};
  const ohbf_keys keys = k.kind == BYTES     ? ohbf_keys_slices(&slice, 1)
                         : k.kind == INTEGER ? ohbf_keys_u64(k.data, 1)
                                             : ohbf_keys_hashes(k.data, k.len, 1);
  bool expected, was;
  OK(ohbf_contains_many(batched, &keys, &expected));
  CHECK(contains(singly, k) == expected);
  if (by_add) {
    CHECK(!add(singly, k) && !ohbf_add_many(batched, &keys));
  } else {
    CHECK(!test_and_add(singly, k, &was) && was == expected);
    OK(ohbf_test_and_add_many(batched, &keys, &was));
  }
  CHECK(contains(singly, k) == 1 && !test_and_add(singly, k, &was) && was);
}

static void check_filter(double rate, const ohbf_options *options, unsigned char *page) {
  ohbf_filter *singly = new_filter(500, rate, options), *batched = new_filter(500, rate, options);
  static uint64_t state = 1;
  for (size_t len = 0; len <= LONGEST; len++) {
    uint64_t *words = (uint64_t *)page, *end = (uint64_t *)(page + PAGE);
    for (int i = 0; i < OHBF_MAX_LANES; i++) words[i] = next_random(&state);
    for (int i = 1; i <= OHBF_MAX_LANES; i++) end[-i] = next_random(&state);
    const size_t lanes = 1 + len % OHBF_MAX_LANES;
    if (options->hash == OHBF_HASH_EXTERNAL) {
      check_key(singly, batched, (struct key){HASH, end - lanes, lanes}, len % 2);
      continue;
    }
    check_key(singly, batched, (struct key){BYTES, page, len}, len % 2);
    check_key(singly, batched, (struct key){BYTES, page + PAGE - len, len}, len % 2 == 0);
    check_key(singly, batched, (struct key){INTEGER, words + 40, 1}, len % 2);
  }
  CHECK(equal(singly, batched) && len_of(singly) == len_of(batched));
  CHECK(!ohbf_free(singly) && !ohbf_free(batched));
}

TEST(direct_calls_equal_batches_for_every_k) {
  unsigned char *page = guarded_page();
  uint32_t tried = 0;
  for (double rate = 0.6; rate > 1e-6; rate *= 0.9) {
    ohbf_info plan = OHBF_INFO_INIT;
    OK(ohbf_plan(500, rate, BLOCKED, &plan));
    if (tried >> plan.k & 1) continue;
    tried |= 1u << plan.k;
    for (uint32_t flags = 0; flags <= OHBF_CONCURRENT; flags++) {
      check_filter(rate, OPTIONS(.flags = flags, .layout = 2), page);
      check_filter(rate, OPTIONS(.flags = flags, .layout = 2, .seed = ~(uint64_t)plan.k), page);
      check_filter(rate, OPTIONS(.flags = flags, .layout = 2, .hash = OHBF_HASH_EXTERNAL), page);
    }
  }
  CHECK((tried & 0x3ffe) == 0x3ffe); /* k from 1 to 13, all that sizing chooses */
}

TEST(direct_calls_refuse_what_go_refuses) {
  ohbf_filter *f = new_filter(100, 0.01, BLOCKED);
  ohbf_filter *hashed = new_filter(100, 0.01, OPTIONS(.layout = 2, .hash = OHBF_HASH_EXTERNAL));
  const uint64_t lanes[OHBF_MAX_LANES + 1] = {0};
  CHECK(len_of(f) == 0); /* a thread's first call always enters Go */
  INVALID(ohbf_add(f, NULL, 1), "key is NULL");
  INVALID(ohbf_add(f, "a", (size_t)-1), "length");
  INVALID(ohbf_test_and_add_u64(f, 1, NULL), "was_present is NULL");
  INVALID(ohbf_add_hash(f, lanes, 1), "no hashes");
  FAILS(ohbf_add(hashed, "a", 1), OHBF_ERR_EXTERNAL_HASH, "external");
  FAILS(ohbf_contains_u64(hashed, 1), OHBF_ERR_EXTERNAL_HASH, "external");
  INVALID(ohbf_add_hash(hashed, lanes, 0), "lanes");
  INVALID(ohbf_add_hash(hashed, lanes, OHBF_MAX_LANES + 1), "lanes");
  INVALID(ohbf_add_hash(hashed, (const uint64_t *)((uintptr_t)lanes + 1), 1), "aligned");
  CHECK(len_of(f) + len_of(hashed) == 0);
  FAILS(ohbf_add_u64(NULL, 1), OHBF_ERR_BAD_HANDLE, "NULL");
  OK(ohbf_free(f));
  FAILS(ohbf_contains_u64(f, 1), OHBF_ERR_BAD_HANDLE, "freed");
  ohbf_filter *successor = new_filter(100, 0.01, BLOCKED); /* in the same slot */
  FAILS(ohbf_add_u64(f, 1), OHBF_ERR_BAD_HANDLE, "freed");
  CHECK(len_of(successor) == 0);
}

#ifndef _WIN32 /* which maps no file */
static void expect_faults_to_be_errors(ohbf_filter *mapped) {
  ohbf_filter *f = new_filter(100, 0.01, BLOCKED);
  unsigned char *forbidden = guarded_page() + PAGE;
  bool was;
  for (uint64_t key = 0; key < 3; key++) {
    FAILS(ohbf_contains_u64(mapped, key), OHBF_ERR_INTERNAL, "cut short");
    FAILS(ohbf_add(mapped, "alice", 5), OHBF_ERR_INTERNAL, "cut short");
    FAILS(ohbf_test_and_add_u64(mapped, key, &was), OHBF_ERR_INTERNAL, "cut short");
    FAILS(ohbf_add(f, forbidden - 4, 100), OHBF_ERR_INTERNAL, "bad pointer");
    FAILS(ohbf_test_and_add_u64(f, key, (bool *)forbidden), OHBF_ERR_INTERNAL, "bad pointer");
    CHECK(!ohbf_add(f, "bob", 3) && ohbf_contains(f, "bob", 3) == 1);
  }
}

static void *fault_with_signals_blocked(void *mapped) {
  sigset_t all;
  CHECK(!sigfillset(&all) && !pthread_sigmask(SIG_BLOCK, &all, NULL));
  expect_faults_to_be_errors(mapped);
  return NULL;
}

static ohbf_filter *open_and_cut_short(uint32_t flags) {
  ohbf_filter *mapped;
  OK(ohbf_save(new_filter(100000, 0.01, BLOCKED), "filter"));
  OK(ohbf_open("filter", OPTIONS(.flags = flags), &mapped));
  CHECK(ohbf_contains_u64(mapped, 1) == 0 && truncate("filter", 0) == 0);
  return mapped;
}

TEST(direct_faults_are_errors) {
  for (uint32_t flags = 0; flags <= OHBF_CONCURRENT; flags++) {
    ohbf_filter *mapped = open_and_cut_short(flags);
    expect_faults_to_be_errors(mapped);
    OK(pthread_join(start_thread(fault_with_signals_blocked, mapped), NULL));
    OK(ohbf_free(mapped));
  }
}

TEST(fork_keeps_direct_faults_as_errors) {
  ohbf_filter *mapped = open_and_cut_short(OHBF_CONCURRENT);
  for (int generation = 0; generation < 2; generation++) {
    const pid_t child = fork_child();
    if (child) {
      CHECK(succeeds(child));
      if (generation == 0) return;
      break;
    }
    expect_faults_to_be_errors(mapped);
  }
  end_child();
}

static void *write_past_the_cut(void *mapped) {
  const uint64_t integers[] = {1, 2, 3};
  const ohbf_keys keys = ohbf_keys_u64(integers, 3);
  bool was[3];
  for (int i = 0; i < 2; i++) { /* a thread's first call always enters Go */
    FAILS(ohbf_add_u64(mapped, 1), OHBF_ERR_INTERNAL, "cut short");
    FAILS(ohbf_test_and_add_u64(mapped, 2, was), OHBF_ERR_INTERNAL, "cut short");
    FAILS(ohbf_add_many(mapped, &keys), OHBF_ERR_INTERNAL, "cut short");
    FAILS(ohbf_test_and_add_many(mapped, &keys, was), OHBF_ERR_INTERNAL, "cut short");
    FAILS(ohbf_clear(mapped), OHBF_ERR_INTERNAL, "cut short");
  }
  return NULL;
}

/* Only the header's page is left, so each write faults once it has its turn. */
TEST(direct_faults_are_errors_that_end_the_turn) {
  EACH_VARIANT(v) {
    const ohbf_options options = variant_options(v);
    ohbf_filter *mapped;
    OK(ohbf_save(new_filter(2000000, 0.01, &options), "filter"));
    OK(ohbf_open("filter", OPTIONS(.flags = OHBF_SKIP_CHECKSUM), &mapped));
    CHECK(ohbf_add_u64(mapped, 0) == OHBF_OK && truncate("filter", PAGE) == 0);
    write_past_the_cut(mapped);
    OK(pthread_join(start_thread(write_past_the_cut, mapped), NULL));
    OK(ohbf_free(mapped));
  }
}

/* The page can be read and not written, so a test-and-add faults while it holds its key's lock,
 * or the writers' turn. */
static void fault_and_go_on(uint32_t flags) {
  const ohbf_options *options = OPTIONS(.flags = flags, .layout = 2);
  ohbf_filter *mapped;
  OK(ohbf_save(new_filter(1000, 0.01, options), "locked"));
  OK(ohbf_open("locked", options, &mapped));
  FILE *maps = fopen("/proc/self/maps", "r");
  char line[512];
  while (fgets(line, sizeof line, maps) && !strstr(line, "/locked")) continue;
  fclose(maps);
  void *page = (void *)strtoul(line, NULL, 16);
  bool was;
  CHECK(len_of(mapped) == 0 && mprotect(page, PAGE, PROT_READ) == 0);
  FAILS(ohbf_test_and_add_u64(mapped, 1, &was), OHBF_ERR_INTERNAL, "fault");
  OK(mprotect(page, PAGE, PROT_READ | PROT_WRITE));
  CHECK(!ohbf_test_and_add_u64(mapped, 1, &was) && !was);
  OK(ohbf_free(mapped));
}

TEST(direct_fault_frees_its_lock) {
  fault_and_go_on(0);
  fault_and_go_on(OHBF_CONCURRENT);
}
#endif

enum { CALLERS = 3 };
static ohbf_filter *_Atomic target;
static atomic_bool finished;
static atomic_long successes;

static void *call_whatever_is_there(void *unused) {
  for (uint64_t key = 0; !finished; key++) {
    bool was;
    ohbf_filter *f = target;
    const int result = key % 3 == 0   ? ohbf_add_u64(f, key)
                       : key % 3 == 1 ? ohbf_contains(f, &key, sizeof key)
                                      : ohbf_test_and_add_u64(f, key, &was);
    CHECK(result >= 0 || result == OHBF_ERR_BAD_HANDLE);
    if (result >= 0 && key % 64 == 0) successes++;
  }
  return unused;
}

/* Each filter is freed under calls. The next one reuses its memory, and nobody is given its handle,
 * so a call that outlived the free would leave a bit or a count there. */
static void race_frees(void) {
  const ohbf_options *options = OPTIONS(.flags = OHBF_CONCURRENT, .layout = 2);
  pthread_t threads[CALLERS];
  finished = false;
  for (int i = 0; i < CALLERS; i++) threads[i] = start_thread(call_whatever_is_there, NULL);
  for (long round = soak_count(60, 20000); round > 0; round--) {
    const uint64_t capacity = round % 4 ? 1000 : 300000; /* from the heap, or mapped */
    target = new_filter(capacity, 0.01, options);
    for (const long before = successes; successes < before + CALLERS + 1;) usleep(10);
    OK(ohbf_free(target));
    ohbf_filter *successor = new_filter(capacity, 0.01, options);
    usleep(50);
    CHECK(len_of(successor) == 0 && measure(ohbf_fill_ratio, successor) == 0);
    OK(ohbf_free(successor));
  }
  finished = true;
  for (int i = 0; i < CALLERS; i++) OK(pthread_join(threads[i], NULL));
}

TEST(direct_calls_may_race_a_free) { race_frees(); }

#ifndef _WIN32
static void refuse_membarrier(void) {
  struct sock_filter program[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_membarrier, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  };
  OK(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0));
  OK(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){COUNT(program), program}));
  CHECK(syscall(SYS_membarrier, 0, 0, 0) == -1);
}

/* The sandbox comes first after the library has loaded, and then, by running again, before. */
TEST(direct_calls_may_race_a_free_without_membarrier) {
  refuse_membarrier();
  race_frees();
  if (getenv("OHBF_AGAIN")) return;
  OK(setenv("OHBF_AGAIN", "1", 1));
  OK(execl("/proc/self/exe", "test", "--run", __func__ + strlen("test_"), ".", (char *)NULL));
}

static void *call_once(void *f) {
  CHECK(ohbf_contains_u64(f, 1) == 0 && ohbf_contains_u64(f, 2) == 0);
  return NULL;
}

TEST(memory_of_ended_threads_is_reused) {
  ohbf_filter *f = new_filter(100, 0.01, BLOCKED);
  OK(pthread_join(start_thread(call_once, f), NULL));
  const size_t before = mallinfo2().uordblks;
  for (int i = 0; i < 2000; i++) OK(pthread_join(start_thread(call_once, f), NULL));
  CHECK(mallinfo2().uordblks < before + 2000 * 16);
}
#endif
