/* Forked children: they work with the shared library, and get an error with the static one. */
#include "support.h"

#include <dlfcn.h>
#include <link.h>

enum { KEYS = 2000 };

static ohbf_filter *inherited, *contended, *first_keys, *mapped, *freed;

static void make_filters(void) {
  inherited = new_filter(2 * KEYS, 1e-6, NULL);
  add_range(inherited, 0, KEYS);
  OK(ohbf_save(inherited, "filter"));
  OK(ohbf_open("filter", NULL, &mapped));
  contended = new_filter(1000000, 0.01, OPTIONS(.flags = OHBF_CONCURRENT, .layout = 2));
  add_range(contended, 0, KEYS);
  OK(ohbf_copy(contended, NULL, &first_keys));
  OK(ohbf_free(freed = new_filter(10, 0.1, NULL)));
}

static void use_everything(void) {
  ohbf_filter *filters[] = {inherited, mapped}, *fresh = new_filter(KEYS, 0.01, BLOCKED);
  add_range(fresh, 0, KEYS);
  force_collections();
  for (size_t i = 0; i < COUNT(filters); i++) {
    CHECK(count_range(filters[i], 0, KEYS) == KEYS && count_range(filters[i], 9000, 9100) == 0);
    const uint64_t len = len_of(filters[i]);
    add_range(filters[i], len, len + 1);
    CHECK(len >= KEYS && len_of(filters[i]) == len + 1);
    CHECK(count_range(filters[i], 0, len + 1) == len + 1);
  }
  bool was; /* new keys take the locks that the parent's threads may have held */
  for (uint64_t i = 0; i < 4000; i++) OK(ohbf_test_and_add_u64(contended, ~i, &was));
  CHECK(count_range(contended, 0, KEYS) == KEYS && count_range(fresh, 0, KEYS) == KEYS);
  FAILS(ohbf_clear(freed), OHBF_ERR_BAD_HANDLE, "freed");
  OK(ohbf_free(fresh));
}

static void in_child(void (*run)(void)) {
  const pid_t child = fork_child();
  if (!child) {
    run();
    end_child();
  }
  CHECK(succeeds(child));
}

static atomic_bool stopping;

static void *keep_busy(void *role) {
  for (uint64_t i = KEYS; !stopping; i++) {
    bool was;
    if (!role) OK(ohbf_test_and_add_u64(contended, i, &was));
    if (!role && i % 100000 == 0) OK(ohbf_intersect(contended, first_keys)); /* keys stay new */
    if (role) OK(ohbf_free(new_filter(1000, 0.01, NULL)));
    if (role && i % 64 == 0) force_collections();
    if (role && i % 8 == 0) CHECK(ohbf_clear(freed) == OHBF_ERR_BAD_HANDLE);
  }
  return NULL;
}

static void fork_while_busy(void (*run)(void)) {
  make_filters();
  const pthread_t threads[] = {start_thread(keep_busy, NULL), start_thread(keep_busy, "maker")};
  const long forks = soak_count(25, 1000);
  for (long i = 0; i < forks; i++) in_child(run);
  stopping = true;
  for (size_t i = 0; i < COUNT(threads); i++) OK(pthread_join(threads[i], NULL));
  CHECK(len_of(inherited) == KEYS && len_of(mapped) == KEYS);
  if (soak_count(0, 1)) printf("%ld forks of a busy parent: all as expected\n", forks);
}

static void use_and_free_everything(void) {
  use_everything();
  in_child(use_everything);
  CHECK(!ohbf_free(inherited) && !ohbf_free(mapped) && !ohbf_free(contended));
  CHECK(ohbf_free(inherited) == OHBF_ERR_BAD_HANDLE);
}

TEST(busy_parent_has_working_children_and_grandchildren) {
  fork_while_busy(use_and_free_everything);
}

static void expect_forked(const char *cause) {
  ohbf_filter *f;
  FAILS(ohbf_contains_u64(inherited, 1), OHBF_ERR_FORKED, cause);
  FAILS(ohbf_new(10, 0.1, NULL, &f), OHBF_ERR_FORKED, cause);
  CHECK(!f && ohbf_free(inherited) == OHBF_ERR_FORKED && ohbf_free(NULL) == OHBF_OK);
  CHECK(strcmp(ohbf_kernel(), "") == 0 && strcmp(ohbf_version(), OHBF_VERSION) == 0);
}

static void expect_static(void) { expect_forked("shared library"); }

TEST(static_children_get_an_error) { fork_while_busy(expect_static); }

TEST(fork_before_any_call) { in_child(make_filters); }

static void descend(void) {
  static long generation;
  if (generation % 3 != 1) use_everything(); /* some generations never call the library */
  if (++generation < soak_count(8, 100)) in_child(descend);
}

TEST(fork_through_generations) {
  make_filters();
  descend();
}

static void add_and_descend(void) {
  static long generation;
  alarm(0); /* each fork is slower than the last, and the test as a whole has its own limit */
  OK(ohbf_add_u64(contended, (uint64_t)(KEYS + generation)));
  CHECK(len_of(contended) == (uint64_t)(KEYS + ++generation));
  if (generation < soak_count(3, 200)) in_child(add_and_descend);
}

/* A copy has the original's name, and comes after it. */
static int measure_copy(struct dl_phdr_info *library, size_t size, void *bytes) {
  static int found;
  (void)size;
  if (!strstr(library->dlpi_name, "libohbf") || ++found == 1) return 0;
  for (int i = 0; i < library->dlpi_phnum; i++)
    if (library->dlpi_phdr[i].p_type == PT_TLS) *(size_t *)bytes = library->dlpi_phdr[i].p_memsz;
  return 1;
}

static void take_one_thread_local_word(void) {
  size_t bytes = 0;
  CHECK(len_of(contended) == KEYS);
  CHECK(dl_iterate_phdr(measure_copy, &bytes) == 1 && bytes == sizeof(void *));
}

/* Each generation's copy of the library takes its thread-local block from the loader's reserve. */
TEST(fork_through_generations_that_all_call) {
#ifdef __x86_64__
  make_filters();
  in_child(take_one_thread_local_word);
  in_child(add_and_descend);
#endif
}

static void close_descriptors_first(void) {
  for (int fd = 0; fd < 1024; fd++) close(fd);
  use_everything();
  ohbf_filter *loaded;
  CHECK(!ohbf_save(inherited, "child") && !ohbf_load("child", NULL, &loaded));
}

static void close_descriptors_twice(void) {
  close_descriptors_first();
  in_child(close_descriptors_first);
}

TEST(fork_and_close_descriptors) {
  make_filters();
  force_collections();
  in_child(close_descriptors_twice);
}

static void *add_own_keys(void *index) {
  const uint64_t first = 100000 + KEYS * (uintptr_t)index;
  add_range(contended, first, first + KEYS);
  CHECK(count_range(inherited, 0, KEYS) == KEYS);
  CHECK(*ohbf_last_error() == '\0' && ohbf_clear(NULL) == OHBF_ERR_BAD_HANDLE);
  force_collections();
  return NULL;
}

static void make_the_first_call_in_threads(void) {
  pthread_t threads[4];
  for (uintptr_t i = 0; i < 4; i++) threads[i] = start_thread(add_own_keys, (void *)i);
  for (int i = 0; i < 4; i++) OK(pthread_join(threads[i], NULL));
  CHECK(count_range(contended, 100000, 100000 + 4 * KEYS) == 4 * KEYS);
  CHECK(len_of(contended) == 5 * KEYS);
}

TEST(fork_into_several_threads) {
  make_filters();
  for (int i = 0; i < 5; i++) in_child(make_the_first_call_in_threads);
}

static void fork_beside_a_first_call(void) {
  const pthread_t thread = start_thread(add_own_keys, NULL);
  usleep((useconds_t)getpid() % 20 * 150);
  in_child(use_everything);
  OK(pthread_join(thread, NULL));
}

TEST(busy_restart_may_be_forked) {
  make_filters();
  for (long i = soak_count(10, 200); i > 0; i--) in_child(fork_beside_a_first_call);
}

static void *fork_here(void *unused) {
  add_range(contended, 0, 1);
  in_child(use_everything);
  return unused;
}

TEST(fork_from_another_thread) {
  make_filters();
  OK(pthread_join(start_thread(fork_here, NULL), NULL));
}

static void save_over_the_mapped_file(void) {
  use_everything();
  OK(ohbf_save(mapped, "filter"));
}

TEST(fork_keeps_mappings_private) {
  make_filters();
  in_child(save_over_the_mapped_file);
  ohbf_filter *saved;
  OK(ohbf_load("filter", NULL, &saved));
  CHECK(len_of(saved) == KEYS + 1 && len_of(mapped) == KEYS && equal(mapped, inherited));
}

static void sigwait_after_a_restart(void) {
  use_everything();
  sigset_t set;
  int received;
  CHECK(!sigemptyset(&set) && !sigaddset(&set, SIGTERM) && !sigprocmask(SIG_BLOCK, &set, NULL));
  OK(kill(getpid(), SIGTERM));
  usleep(10000);
  OK(sigwait(&set, &received));
}

TEST(fork_and_sigwait) {
  make_filters();
  in_child(sigwait_after_a_restart);
}

static void fail_to_restart_then_succeed(void) {
  const struct {
    int resource;
    rlim_t value;
    const char *cause;
  } limits[] = {{RLIMIT_NOFILE, 0, "memfd_create"},
                {RLIMIT_FSIZE, 4096, "ulimit -f"},
                {RLIMIT_AS, (rlim_t)status_bytes("VmSize") + (200 << 20), "ulimit -v"}};
  for (size_t i = 0; i < COUNT(limits); i++) {
    set_limit(limits[i].resource, limits[i].value);
    expect_forked(limits[i].cause);
    set_limit(limits[i].resource, RLIM_INFINITY);
  }
  use_everything();
}

TEST(fork_under_a_limit_gives_an_error) {
  make_filters();
  in_child(fail_to_restart_then_succeed);
}

/* Runs again on a private copy of the library, which it then replaces as an upgrade would. */
TEST(fork_after_the_library_is_replaced) {
  Dl_info library;
  CHECK(dladdr(dlsym(RTLD_NEXT, "ohbf_version"), &library));
  if (strcmp(library.dli_fname, "./libohbf.so.0") != 0) {
    CHECK(!getenv("OHBF_ORIGINAL") && !setenv("OHBF_ORIGINAL", library.dli_fname, 1));
    OK(system("cp \"$OHBF_ORIGINAL\" libohbf.so.0"));
    OK(setenv("LD_LIBRARY_PATH", ".", 1));
    OK(execl("/proc/self/exe", "test", "--run", __func__ + strlen("test_"), ".", (char *)NULL));
  }
  make_filters();
  OK(system("echo another version > new && mv new libohbf.so.0"));
  in_child(use_and_free_everything);
}
