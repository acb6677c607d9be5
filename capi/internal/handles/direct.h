/* Direct calls: single keys that never enter the Go runtime.
 *
 * A wrapper offers its call to the core's own kernel, which hashes, probes and counts. The offer is
 * declined if anything is out of the ordinary: a bad argument, a filter without kernels, a thread's
 * first call, a lock that is held, a fault. The wrapper then calls Go, which does the work or
 * explains the error. */
#ifndef OHBF_DIRECT_H
#define OHBF_DIRECT_H

#include "private.h"

#include <ohbf.h>

/* Elsewhere there are no kernels, or no way yet to recover from a fault in one. */
#if defined(__x86_64__) && defined(__linux__)
#define OHBF_HAS_DIRECT_CALLS 1
#else
#define OHBF_HAS_DIRECT_CALLS 0
#endif

/* A kernel's index is its kind of key plus its operation. */
enum { OHBF_BYTES = 0, OHBF_INTEGER = 3, OHBF_HASH = 6 };
enum { OHBF_ADD, OHBF_CONTAINS, OHBF_TEST_AND_ADD };

typedef int (*ohbfc_kernel)(const void *direct, uintptr_t key, size_t len, bool *was_present);

#define OHBF_UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* NULL, or NULL plus a field's offset. Go refuses these unread, since a host's own handler for
 * SIGSEGV can make a fault fatal. */
static inline bool ohbfc_is_null(uintptr_t address) { return address < 4096; }

static inline bool ohbfc_arguments_are_good(int kind, int operation, uintptr_t key, size_t len,
                                            const bool *was_present) {
  if (operation == OHBF_TEST_AND_ADD && ohbfc_is_null((uintptr_t)was_present)) return false;
  if (kind == OHBF_HASH && (key % sizeof(uint64_t) != 0 || len < 1 || len > OHBF_MAX_LANES))
    return false;
  return kind == OHBF_INTEGER || !ohbfc_is_null(key);
}

/* Returns OHBF_DECLINED, or what the wrapper is to return. */
__attribute__((always_inline)) static inline int ohbfc_direct(int kind, int operation,
                                                              const ohbf_filter *f, uintptr_t key,
                                                              size_t len, bool *was_present) {
  const uintptr_t handle = (uintptr_t)f;
  struct ohbfc_caller *caller = ohbfc_this_caller;
  const struct ohbfc_slot *slot = ohbfc_slot_of(handle);
  if (!OHBF_HAS_DIRECT_CALLS || OHBF_UNLIKELY(!caller) || OHBF_UNLIKELY(!slot) ||
      OHBF_UNLIKELY(!ohbfc_arguments_are_good(kind, operation, key, len, was_present)))
    return OHBF_DECLINED;

  int result = OHBF_DECLINED;
  atomic_store_explicit(&caller->direct, handle, memory_order_relaxed);
  ohbfc_barrier_for_call();
  if (!OHBF_UNLIKELY(__atomic_load_n(&slot->live, __ATOMIC_ACQUIRE) != handle))
    result =
        ((ohbfc_kernel)ohbfc_table.kernels[kind + operation])(slot->direct, key, len, was_present);
  atomic_store_explicit(&caller->direct, 0, memory_order_release);
  return result;
}

#endif
