/* C's row of the demo's table. See ../README.md for what it prints. */
#define _POSIX_C_SOURCE 200809L
#include "check.h"

#include <sys/stat.h>
#include <time.h>

static void require(bool ok, const char *what) {
  if (!ok) {
    perror(what);
    exit(1);
  }
}

static void *allocate(size_t count, size_t size) {
  void *memory = calloc(count, size);
  require(memory, "calloc");
  return memory;
}

static char *read_file(const char *path, size_t *size) {
  struct stat info;
  FILE *file = fopen(path, "rb");
  require(file && fstat(fileno(file), &info) == 0, path);
  char *text = allocate(info.st_size + 1, 1);
  *size = fread(text, 1, info.st_size, file);
  require(!ferror(file) && fclose(file) == 0, path);
  return text;
}

static double now(void) {
  struct timespec t;
  clock_gettime(CLOCK_MONOTONIC, &t);
  return t.tv_sec + t.tv_nsec / 1e9;
}

int main(int argc, char **argv) {
  if (argc != 3) {
    fputs("usage: keys KEYS FILTER\n", stderr);
    return 2;
  }
  size_t size, count = 1;
  char *text = read_file(argv[1], &size);
  for (size_t i = 0; i < size; i++) count += text[i] == '\n';
  ohbf_slice *keys = allocate(count, sizeof *keys);
  for (size_t i = 0, from = 0, n = 0; i <= size; i++) {
    if (i == size || text[i] == '\n') {
      keys[n++] = (ohbf_slice){text + from, i - from};
      from = i + 1;
    }
  }
  const size_t half = (count + 1) / 2;
  const ohbf_keys first = ohbf_keys_slices(keys, half), all = ohbf_keys_slices(keys, count);
  ohbf_filter *f;
  check(ohbf_new(half, 0.01, NULL, &f));

  bool *present = allocate(count, sizeof *present);
  const double start = now();
  check(ohbf_add_many(f, &first));
  const double added = now();
  check(ohbf_contains_many(f, &all, present));
  const double queried = now();

  size_t lost = 0, wrong = 0;
  for (size_t i = 0; i < half; i++) lost += !present[i];
  for (size_t i = half; i < count; i++) wrong += present[i];
  double rate;
  check(ohbf_expected_fp_rate(f, &rate));
  check(ohbf_save(f, argv[2]));
  printf("%s %zu %zu %g %g %g\n", ohbf_kernel(), lost, wrong, rate, added - start, queried - added);
  check(ohbf_free(f));
  free(present);
  free(keys);
  free(text);
  return 0;
}
