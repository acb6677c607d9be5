/* The table, and the one constructor of this folder. They share a file because a static link takes
 * only the files that something refers to. */
#include "../hosting/hosting.h"
#include "private.h"

struct ohbfc_table ohbfc_table;

struct ohbfc_table *ohbfc_shared_table(void) {
  return ohbfc_in_original(&ohbfc_table);
}

__attribute__((constructor(101))) static void prepare(void) {
  if (ohbfc_is_copy()) return; /* the original serves every copy */
  ohbfc_choose_barrier();
  ohbfc_prepare_records();
  ohbfc_prepare_direct_calls();
}
