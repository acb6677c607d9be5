/* C's side of ../run.sh, which gives the commands. */
#include "../../../examples/demo/c/check.h"

#include <string.h>

enum { COUNT = 1000 };

int main(int argc, char **argv) {
  ohbf_filter *f;
  char key[32];
  if (argc == 6) {
    ohbf_options options = OHBF_OPTIONS_INIT;
    options.layout = strcmp(argv[3], "blocked") ? OHBF_LAYOUT_PARTITIONED : OHBF_LAYOUT_BLOCKED;
    options.hash = strcmp(argv[4], "xxh3") ? OHBF_HASH_BLAKE2B : OHBF_HASH_XXH3;
    options.seed = strtoull(argv[5], NULL, 10);
    check(ohbf_new(2 * COUNT, 0.01, &options, &f));
    for (int i = 0; i < COUNT; i++) {
      check(ohbf_add_u64(f, i));
      check(ohbf_add(f, key, sprintf(key, "clé-%d", i)));
    }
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
