/* C's side of ../run.sh, which gives the commands. */
#include "../../../examples/demo/c/check.h"

#include <string.h>

enum { COUNT = 1000 };
#define SECOND UINT64_C(1000000000)

int main(int argc, char **argv) {
  ohbf_filter *f;
  char key[32];
  if (argc == 7) {
    ohbf_options options = OHBF_OPTIONS_INIT;
    options.layout = strcmp(argv[3], "blocked") ? OHBF_LAYOUT_PARTITIONED : OHBF_LAYOUT_BLOCKED;
    options.hash = strcmp(argv[4], "xxh3") ? OHBF_HASH_BLAKE2B : OHBF_HASH_XXH3;
    options.seed = strtoull(argv[5], NULL, 10);
    if (!strcmp(argv[6], "counting")) options.kind = OHBF_KIND_COUNTING;
    if (!strcmp(argv[6], "growing")) options.kind = OHBF_KIND_GROWING;
    if (!strcmp(argv[6], "expiring")) {
      options.ttl_ns = 3600 * SECOND;
      options.flags = OHBF_MANUAL_CLOCK;
    }
    check(ohbf_new(options.kind == OHBF_KIND_GROWING ? COUNT : 2 * COUNT, 0.01, &options, &f));
    if (options.ttl_ns) check(ohbf_advance(f, 1700000000 * SECOND));
    if (options.kind == OHBF_KIND_COUNTING) {
      bool was_present;
      check(ohbf_add(f, "gone", 4));
      check(ohbf_remove(f, "gone", 4, &was_present));
    }
    for (int i = 0; i < COUNT; i++) check(ohbf_add_u64(f, i));
    for (int i = 0; i < COUNT; i++) check(ohbf_add(f, key, sprintf(key, "clé-%d", i)));
    check(ohbf_save(f, argv[2]));
  } else {
    check((strcmp(argv[1], "open") ? ohbf_load : ohbf_open)(argv[2], NULL, &f));
    for (int i = 0; i < COUNT; i++) {
      if (!check(ohbf_contains_u64(f, i)) ||
          !check(ohbf_contains(f, key, sprintf(key, "clé-%d", i)))) {
        fprintf(stderr, "lost key %d\n", i);
        return 1;
      }
    }
    check(ohbf_save(f, argv[3]));
  }
  return check(ohbf_free(f));
}
