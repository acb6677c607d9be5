/* Memory that is refused, and memory that stays flat. The sanitizers would distort both. */
#include "support.h"

static ptrdiff_t write_sparsely(void *fd, const void *data, size_t len) {
  const char *bytes = data;
  if (len > 4096 && bytes[0] == 0 && memcmp(bytes, bytes + 1, len - 1) == 0)
    return lseek(*(int *)fd, (off_t)len, SEEK_CUR) < 0 ? -1 : (ptrdiff_t)len;
  return write(*(int *)fd, data, len);
}

static void save_sparsely(const ohbf_filter *f, const char *path) {
  int fd = open(path, O_WRONLY | O_CREAT, 0600);
  OK(ohbf_save_stream(f, write_sparsely, &fd));
  OK(close(fd));
}

TEST(memory_that_is_refused_is_an_error) {
  ohbf_filter *f = new_filter(400000000, 0.01, BLOCKED), *other;
  save_sparsely(f, "large");
  set_limit(RLIMIT_AS, (rlim_t)status_bytes("VmSize") + (400 << 20));
  FAILS(ohbf_new(1000000000000, 0.01, NULL, &other), OHBF_ERR_OUT_OF_MEMORY, "out of memory");
  CHECK(ohbf_last_errno() == ENOMEM);
  FAILS(ohbf_copy(f, NULL, &other), OHBF_ERR_OUT_OF_MEMORY, "out of memory");
  FAILS(ohbf_load("large", NULL, &other), OHBF_ERR_OUT_OF_MEMORY, "out of memory");
  FAILS(ohbf_open("large", NULL, &other), OHBF_ERR_OUT_OF_MEMORY, "out of memory");
  OK(ohbf_add(f, "alive", 5));
}

static long number_of_mappings(void) {
  FILE *maps = fopen("/proc/self/maps", "r");
  long lines = 0;
  for (int c; (c = getc(maps)) != EOF;) lines += c == '\n';
  fclose(maps);
  return lines;
}

TEST(memory_of_small_filters_takes_few_mappings) {
  static ohbf_filter *filters[10000];
  const long before = number_of_mappings();
  for (int i = 0; i < 10000; i++) filters[i] = new_filter(100, 0.01, NULL);
  for (int i = 0; i < 10000; i += 2) OK(ohbf_free(filters[i]));
  CHECK(number_of_mappings() - before < 100);
}

enum { MANY = 30000 };

/* Returns the resident memory that making them took. */
static long make_many(ohbf_filter **filters, const ohbf_options *options) {
  const long before = status_bytes("VmRSS");
  for (int i = 0; i < MANY; i++) {
    filters[i] = new_filter(1000, 0.01, options);
    add_range(filters[i], 0, 20);
  }
  return status_bytes("VmRSS") - before;
}

static void check_small_filters(const ohbf_options *options) {
  static ohbf_filter *filters[MANY];
  const long taken = make_many(filters, options), bits = (long)describe(filters[0]).byte_count;
  if (soak_count(0, 1))
    fprintf(stderr, "a small filter: %ld bytes beyond its bits\n", taken / MANY - bits);
  CHECK(taken <= MANY * (bits + 1024));

  const long full = status_bytes("VmRSS");
  for (int round = 0; round < 3; round++) {
    for (int i = 0; i < MANY; i++) OK(ohbf_free(filters[i]));
    make_many(filters, options);
  }
  CHECK(status_bytes("VmRSS") - full < taken / 2); /* the runtime keeps some garbage */
}

TEST(memory_of_small_partitioned_filters) { check_small_filters(NULL); }

TEST(memory_of_small_blocked_filters) { check_small_filters(BLOCKED); }

TEST(memory_of_small_concurrent_partitioned_filters) {
  check_small_filters(OPTIONS(.flags = OHBF_CONCURRENT));
}

TEST(memory_of_small_concurrent_blocked_filters) {
  check_small_filters(OPTIONS(.flags = OHBF_CONCURRENT, .layout = OHBF_LAYOUT_BLOCKED));
}

TEST(memory_mappings_run_out_before_the_runtime_does) {
  enum { MOST = 40000 };
  static ohbf_filter *opened[MOST + 1];
  long limit, count = 0;
  CHECK(fscanf(fopen("/proc/sys/vm/max_map_count", "r"), "%ld", &limit) == 1);
  OK(ohbf_save(new_filter(100, 0.01, NULL), "small"));
  while (count < MOST && ohbf_open("small", NULL, &opened[count]) == OHBF_OK) count++;
  CHECK(count == (limit * 3 / 8 < MOST ? limit * 3 / 8 : MOST));
  if (count == MOST) return; /* this system's limit has been raised */

  const pid_t child = fork_child();
  FAILS(ohbf_open("small", NULL, &opened[count]), OHBF_ERR_OUT_OF_MEMORY, "vm.max_map_count");
  OK(ohbf_free(opened[0]));
  force_collections();
  OK(ohbf_open("small", NULL, &opened[0]));
  if (child == 0) end_child();
  CHECK(succeeds(child));
}

static void cycle(long times) {
  for (long i = 0; i < times; i++) {
    const ohbf_options options = shape(i % 64 == 0, i % 3 ? 0 : OHBF_CONCURRENT);
    ohbf_filter *f = new_filter(1000, 0.01, &options);
    OK(ohbf_add_u64(f, (uint64_t)i));
    OK(ohbf_free(f));
    CHECK(ohbf_free(f) == OHBF_ERR_BAD_HANDLE);
  }
}

TEST(memory_stays_flat_over_cycles) {
  cycle(5000);
  const long before = status_bytes("VmRSS"), cycles = soak_count(20000, 1000000);
  cycle(cycles);
  const long growth = status_bytes("VmRSS") - before;
  if (soak_count(0, 1)) printf("%ld cycles: resident memory grew %ld KiB\n", cycles, growth >> 10);
  CHECK(growth < 8 << 20);
}

TEST(memory_peaks_near_the_size_of_a_large_file) {
  const long size = soak_count(128 << 20, 2100l << 20);
  ohbf_filter *f;
  OK(ohbf_from_sizes((uint64_t[]){255, 256}, 2, OPTIONS(.blocks = (uint64_t)size / 64), &f));
  add_range(f, 0, 10);
  save_sparsely(f, "large");
  OK(ohbf_free(f));
  const long before = status_bytes("VmRSS");
  OK(ohbf_load("large", NULL, &f));
  CHECK(count_range(f, 0, 1000) == 10 && status_bytes("VmHWM") - before < size + size / 20);
}
