/* What direct calls need besides their inline code. */
#define _GNU_SOURCE
#include "direct.h"

#include "../hosting/hosting.h"

#include <signal.h>

/* Stands in for each kernel until Go supplies them, which a build without assembly never does. */
static int decline(const void *direct, uintptr_t key, size_t len, bool *was_present) {
  (void)direct, (void)key, (void)len, (void)was_present;
  return OHBF_DECLINED;
}

/* A kernel faults on a mapped file that was cut short, or on a bad pointer. It then resumes at code
 * that declines its call, so Go meets the same fault and makes an error of it. */
static bool recover(void *context) {
#if OHBF_HAS_DIRECT_CALLS
  greg_t *instruction = &((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
  if (!ohbfc_this_caller || !ohbfc_this_caller->direct || !ohbfc_table.abandon) return false;
  for (int i = 0; i <= OHBF_KERNELS; i++) {
    const uintptr_t start = i < OHBF_KERNELS ? ohbfc_table.kernels[i] : ohbfc_table.abandon;
    if ((uintptr_t)*instruction - start < OHBF_MAX_KERNEL_SIZE) {
      *instruction = (greg_t)ohbfc_table.abandon;
      return true;
    }
  }
#endif
  (void)context;
  return false;
}

void ohbfc_prepare_direct_calls(void) {
  for (int i = 0; i < OHBF_KERNELS; i++) ohbfc_table.kernels[i] = (uintptr_t)decline;
  if (OHBF_HAS_DIRECT_CALLS) ohbfc_recover_from_fault = recover;
}
