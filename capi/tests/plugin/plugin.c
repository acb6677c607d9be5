/* A plugin that is linked with the static library. host.c loads it. */
#include <ohbf.h>

/* Returns whether a filter holds its key. */
bool use_a_filter(void) {
  ohbf_filter *f;
  return !ohbf_new(100, 0.01, NULL, &f) && !ohbf_add_u64(f, 7) && ohbf_contains_u64(f, 7) == 1 &&
         !ohbf_free(f);
}
