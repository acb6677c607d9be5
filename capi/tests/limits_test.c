/* Hosts that are short of something, or unusual. In none may the runtime abort. */
#include "support.h"

#include <link.h>
#include <time.h>

/* Runs the test again in a new process, which gets one more variable. Returns only there. */
static void again_with(const char *test, const char *name, const char *value) {
  if (getenv(name)) return;
  OK(setenv(name, value, 1));
  OK(execl("/proc/self/exe", "test", "--run", test + strlen("test_"), ".", (char *)NULL));
}

static void use_the_library(void) {
  ohbf_filter *f = new_filter(1000, 0.01, NULL);
  add_range(f, 0, 100);
  force_collections();
  CHECK(count_range(f, 0, 100) == 100);
  OK(ohbf_free(f));
}

TEST(host_environment_is_not_for_the_runtime) {
  OK(setenv("GODEBUG", "cgocheck=2,fips140=what,efence=1", 1));
  OK(setenv("GOMAXPROCS", "2000000000", 1));
  OK(setenv("GOGC", "off", 1));
  again_with(__func__, "GOMEMLIMIT", "1GB");
  use_the_library();
  const pid_t child = fork_child();
  if (child == 0) {
    ohbf_kernel(); /* which loads a copy of the library, where that can be done */
    end_child();
  }
  CHECK(succeeds(child));
}

/* This runs before any library's constructor. */
static bool was_wiped;

static void wipe_environment(int argc, char **argv, char **variables) {
  (void)argc, (void)argv;
  for (char **variable = variables; *variable; variable++)
    was_wiped |= strcmp(*variable, "OHBF_WIPE=1") == 0;
  if (was_wiped) variables[0] = NULL;
}

__attribute__((section(".preinit_array"),
               used)) static void (*const wipe)(int, char **, char **) = wipe_environment;

TEST(host_may_wipe_its_environment) {
  if (!was_wiped) again_with(__func__, "OHBF_WIPE", "1");
  CHECK(was_wiped && !environ[0]);
  use_the_library();
}

TEST(fork_keeps_the_parents_kernel) {
  const char *kernel = ohbf_kernel();
  OK(setenv("OHBF_KERNEL", "portable", 1));
  const pid_t child = fork_child();
  if (child == 0) {
    CHECK(strcmp(ohbf_kernel(), kernel) == 0);
    end_child();
  }
  CHECK(succeeds(child));
}

static int is_named_for_a_descriptor(struct dl_phdr_info *library, size_t size, void *count) {
  (void)size;
  *(int *)count += strstr(library->dlpi_name, "libohbf") != NULL;
  return strncmp(library->dlpi_name, "/proc/", strlen("/proc/")) == 0;
}

/* A debugger opens each library by this name, and would hang on whatever the descriptor now is. */
TEST(fork_leaves_names_that_a_debugger_can_open) {
  const pid_t child = fork_child();
  if (child == 0) {
    use_the_library();
    int count = 0;
    CHECK(dl_iterate_phdr(is_named_for_a_descriptor, &count) == 0 && count == 2);
    end_child();
  }
  CHECK(succeeds(child));
}

static void leave_descriptors(int free) {
  set_limit(RLIMIT_NOFILE, 64);
  while (dup(2) >= 0) continue;
  for (int i = 0; i < free; i++) OK(close(63 - i));
}

enum { MANY = 60000 };
static ohbf_filter *filters[MANY];

/* A heap that grows and then shrinks is what makes the runtime set a timer. */
static void make_and_free_many(void) {
  for (int i = 0; i < MANY / 3; i++) filters[i] = new_filter(100, 0.01, NULL);
  for (int i = 0; i < MANY / 3; i++) OK(ohbf_free(filters[i]));
  for (int i = 0; i < 3; i++) force_collections();
  usleep(50000);
}

TEST(memory_with_no_descriptor_free) {
  ohbf_filter *f = new_filter(100, 0.01, NULL), *other;
  OK(ohbf_save(f, "f"));
  leave_descriptors(0);
  make_and_free_many();
  CHECK(ohbf_save(f, "f") == OHBF_ERR_IO && ohbf_last_errno() == EMFILE);
  CHECK(ohbf_load("f", NULL, &other) == OHBF_ERR_IO && ohbf_last_errno() == EMFILE);
  CHECK(ohbf_share(f, "live", &other) == OHBF_ERR_IO && ohbf_last_errno() == EMFILE);
}

TEST(memory_with_one_descriptor_free) {
  ohbf_filter *f = new_filter(100, 0.01, NULL), *other;
  leave_descriptors(1);
  for (int i = 0; i < 2; i++) OK(ohbf_save(f, "f"));
  for (int i = 0; i < 1100; i++)
    OK(ohbf_open("f", NULL, &other)); /* past a look at max_map_count */
  make_and_free_many();
}

TEST(memory_is_bounded_until_descriptors_are_free) {
  ohbf_filter *f = new_filter(220000, 0.01, BLOCKED);
  leave_descriptors(0);
  int saves = 0;
  while (saves < 2000 && ohbf_save_stream(f, discard, NULL) == OHBF_OK) saves++;
  FAILS(ohbf_save_stream(f, discard, NULL), OHBF_ERR_OUT_OF_MEMORY, "free descriptors");
  CHECK(saves > 500 && ohbf_add(f, "a", 1) == OHBF_OK);
  leave_descriptors(4);
  for (int i = 0; i < 2000; i++) OK(ohbf_save_stream(f, discard, NULL));
}

static void run_out_of_memory(uint64_t capacity) {
  ohbf_filter *f, *last = NULL;
  ohbf_status status;
  while ((status = ohbf_new(capacity, 0.01, NULL, &f)) == OHBF_OK) last = f;
  CHECK(status == OHBF_ERR_OUT_OF_MEMORY);
  for (int i = 0; i < 20000; i++)
    CHECK(ohbf_new(1 << 30, 0.01, NULL, &f) == OHBF_ERR_OUT_OF_MEMORY);
  OK(ohbf_add(last ? last : filters[0], "alive", 5));
}

TEST(memory_of_small_filters_under_a_limit) {
  set_limit(RLIMIT_AS, (rlim_t)2200000 << 10);
  again_with(__func__, "OHBF_AGAIN", "1");
  for (int i = 0; i < MANY; i++) filters[i] = new_filter(1000, 0.01, NULL);
  run_out_of_memory(1000);
}

TEST(memory_of_any_size_runs_out_as_an_error) {
  filters[0] = new_filter(1, 0.01, NULL);
  set_limit(RLIMIT_DATA, (rlim_t)status_bytes("VmData") + (400 << 20));
  for (uint64_t capacity = 100000000; capacity > 0; capacity /= 100) run_out_of_memory(capacity);
}

/* Root has no limit on threads, so this gives up being root. */
static void allow_no_more_threads(void) {
  set_limit(RLIMIT_NPROC, 1);
  if (geteuid() == 0) OK(setuid(60123));
}

TEST(memory_with_no_thread_to_be_had) {
  OK(setenv("GOMAXPROCS", "16", 1));
  again_with(__func__, "OHBF_AGAIN", "1");
  allow_no_more_threads();
  static uint64_t integers[1 << 20];
  const ohbf_keys keys = ohbf_keys_u64(integers, COUNT(integers));
  OK(ohbf_add_many(new_filter(1000, 0.01, OPTIONS(.threads = 16)), &keys));
  make_and_free_many();
}

TEST(memory_too_short_to_start_is_an_error) {
  set_limit(RLIMIT_AS, 500 << 20);
  again_with(__func__, "OHBF_AGAIN", "1");
  ohbf_filter *f;
  FAILS(ohbf_new(1, 0.1, NULL, &f), OHBF_ERR_FORKED, "could not start: too little address space");
}

enum { CROWD = 2000 };
static pthread_barrier_t together;

static void *make_a_first_call(void *f) {
  pthread_barrier_wait(&together);
  OK(ohbf_add_u64(f, (uint64_t)pthread_self()));
  return NULL;
}

TEST(busy_crowd_makes_its_first_calls_together) {
  static pthread_t crowd[CROWD];
  ohbf_filter *f = new_filter(CROWD, 0.01, OPTIONS(.flags = OHBF_CONCURRENT));
  OK(pthread_barrier_init(&together, NULL, CROWD + 1));
  for (int i = 0; i < CROWD; i++) crowd[i] = start_thread(make_a_first_call, f);
  struct timespec start, end;
  clock_gettime(CLOCK_MONOTONIC, &start);
  pthread_barrier_wait(&together);
  for (int i = 0; i < CROWD; i++) OK(pthread_join(crowd[i], NULL));
  clock_gettime(CLOCK_MONOTONIC, &end);
  CHECK(len_of(f) == CROWD);
  if (soak_count(0, 1))
    printf("%d first calls: %.2f s\n", CROWD,
           (double)(end.tv_sec - start.tv_sec) + (double)(end.tv_nsec - start.tv_nsec) / 1e9);
}
