// Measures what a filter of 1,000 keys costs in C.
// bench/programs.py describes the arguments and the output.
//
// usage: small-c blocked|partitioned plain|concurrent FILE
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include <ohbf.h>

enum { CAPACITY = 1000, POPULATION = 30000, SAMPLES = 11, SAMPLE_NANOSECONDS = 20000000 };

static ohbf_options options = OHBF_OPTIONS_INIT;
static uint64_t keys[CAPACITY];
static const char *path;
static unsigned char saved[4096];
static uint64_t saved_size;

static void require(bool ok, const char *message) {
  if (ok) return;
  fprintf(stderr, "%s\n", message);
  exit(1);
}

static void check(ohbf_status status) {
  if (status != OHBF_OK) require(false, ohbf_last_error());
}

// Lets this program alternate with another. Once the input ends, every turn is ours.
static void await_turn(void) { getchar(); }

static void report(const char *metric, double value) {
  printf("%s\t%g\n", metric, value);
  fflush(stdout);
  await_turn();
}

static ohbf_status make(ohbf_filter **out) { return ohbf_new(CAPACITY, 0.01, &options, out); }

static ohbf_status load_bytes(ohbf_filter **out) {
  return ohbf_load_buffer(saved, saved_size, &options, out);
}

static ohbf_status load_path(ohbf_filter **out) { return ohbf_load(path, &options, out); }

static ohbf_filter *filled(void) {
  ohbf_filter *f;
  ohbf_keys batch = ohbf_keys_u64(keys, CAPACITY);
  check(make(&f));
  check(ohbf_add_many(f, &batch));
  return f;
}

static double resident_bytes(void) {
  long pages = 0;
  FILE *file = fopen("/proc/self/statm", "r");
  require(file && fscanf(file, "%*s %ld", &pages) == 1, "cannot read /proc/self/statm");
  fclose(file);
  return (double)pages * (double)sysconf(_SC_PAGESIZE);
}

// Returns the resident bytes that each of many filters like first costs beyond its bits.
static double overhead(const ohbf_filter *first) {
  static ohbf_filter *filters[POPULATION];
  ohbf_info info = OHBF_INFO_INIT;
  check(ohbf_describe(first, &info));
  double before = resident_bytes();
  for (int i = 0; i < POPULATION; i++) filters[i] = filled();
  double each = (resident_bytes() - before) / POPULATION;
  for (int i = 0; i < POPULATION; i++) check(ohbf_free(filters[i]));
  return each - (double)info.byte_count;
}

static double now(void) {
  struct timespec t;
  clock_gettime(CLOCK_MONOTONIC, &t);
  return (double)t.tv_sec * 1e9 + (double)t.tv_nsec;
}

// Returns the nanoseconds that it takes to get a filter and free it.
static double timed(ohbf_status (*get)(ohbf_filter **)) {
  double start = now(), count = 0;
  while (now() - start < SAMPLE_NANOSECONDS) {
    for (int i = 0; i < 10; i++, count++) {
      ohbf_filter *f;
      check(get(&f));
      check(ohbf_free(f));
    }
  }
  return (now() - start) / count;
}

int main(int argc, char **argv) {
  require(argc == 4, "usage: small-c blocked|partitioned plain|concurrent FILE");
  if (strcmp(argv[1], "blocked") == 0) options.layout = OHBF_LAYOUT_BLOCKED;
  if (strcmp(argv[2], "concurrent") == 0) options.flags = OHBF_CONCURRENT;
  path = argv[3];
  for (int i = 0; i < CAPACITY; i++) keys[i] = (uint64_t)i;

  await_turn();
  ohbf_filter *f = filled();
  report("overhead", overhead(f)); // first, while there is no freed memory to reuse
  check(ohbf_save(f, path));
  check(ohbf_saved_size(f, &saved_size));
  check(ohbf_save_buffer(f, saved, sizeof saved));
  for (int sample = 0; sample < SAMPLES; sample++) {
    report("make", timed(make));
    report("load-bytes", timed(load_bytes));
    report("load-path", timed(load_path));
  }
  check(ohbf_free(f));
}
