/* Prints the overlap of each text with a filter. usage: overlaps FILTER TEXT... */
#include <inttypes.h>
#include <ohbf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void check(int result) {
  if (result < 0) {
    fprintf(stderr, "%s\n", ohbf_last_error());
    exit(1);
  }
}

int main(int argc, char **argv) {
  ohbf_filter *f;
  check(ohbf_load(argv[1], NULL, &f));
  for (int i = 2; i < argc; i++) {
    uint64_t present, total;
    check(ohbf_overlap(f, argv[i], strlen(argv[i]), &present, &total));
    printf("%" PRIu64 " %" PRIu64 "\n", present, total);
  }
  check(ohbf_free(f));
  return 0;
}
