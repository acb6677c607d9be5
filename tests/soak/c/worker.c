/* C's worker for the soak. ../driver/worker.go says what a worker does. */
#include "../../../examples/demo/c/check.h"

#include <inttypes.h>

enum { HALF = 256 };

int main(int argc, char **argv) {
  ohbf_options options = OHBF_OPTIONS_INIT;
  ohbf_details details = OHBF_DETAILS_INIT;
  ohbf_filter *f = NULL;
  options.flags = OHBF_SHARED;
  uint64_t common, own, keys[HALF] = {0};
  const ohbf_keys batch = ohbf_keys_u64(keys, HALF);
  bool present[2 * HALF];
  while (scanf("%" SCNu64 " %" SCNu64, &common, &own) == 2) {
    if (common == 0) {
      check(ohbf_free(f));
      check(ohbf_open(argv[argc - 1], &options, &f));
      check(ohbf_get_details(f, &details));
    }
    for (int i = 0; i < HALF; i++) {
      check(ohbf_add_u64(f, own + i));
      keys[i] = common + i;
      if (details.kind != OHBF_KIND_COUNTING) continue;
      check(ohbf_add_u64(f, own + i));
      check(ohbf_remove_u64(f, own + i, present));
    }
    check(ohbf_test_and_add_many(f, &batch, present));
    for (int i = HALF; i < 2 * HALF; i++) check(ohbf_test_and_add_u64(f, common + i, &present[i]));
    if (fwrite(present, sizeof present, 1, stdout) != 1 || fflush(stdout) != 0) return 1;
  }
  return check(ohbf_free(f));
}
