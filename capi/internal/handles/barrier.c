/* The barrier between calls and a free. Calls are many and frees are few, so where Linux allows
 * it the free pays for both: membarrier runs a fence on every core that is running the process. */
#define _GNU_SOURCE
#include "../hosting/system.h"
#include "private.h"

#ifdef __linux__
#include <sys/syscall.h>
#include <unistd.h>

/* From linux/membarrier.h, which older systems lack. */
enum { QUERY = 0, PRIVATE_EXPEDITED = 1 << 3, REGISTER_PRIVATE_EXPEDITED = 1 << 4 };

static long membarrier(int command) { return syscall(SYS_membarrier, command, 0, 0); }

static bool can_fence_others(void) {
  const long commands = membarrier(QUERY);
  return commands > 0 && commands & PRIVATE_EXPEDITED;
}

/* Registering takes milliseconds, so it waits until a process first needs it. */
static bool fence_others(void) {
  return membarrier(PRIVATE_EXPEDITED) == 0 ||
         (membarrier(REGISTER_PRIVATE_EXPEDITED) == 0 && membarrier(PRIVATE_EXPEDITED) == 0);
}
#else
static bool can_fence_others(void) { return false; }

static bool fence_others(void) { return false; }
#endif

atomic_bool ohbfc_calls_need_fence;

/* Set once no call can be under way that began without a fence. */
static atomic_bool all_calls_fence;

void ohbfc_choose_barrier(void) { ohbfc_calls_need_fence = all_calls_fence = !can_fence_others(); }

/* A sandbox has begun to refuse membarrier since the library loaded. A call that missed the change
 * has no fence, so wait out its write, which takes a core microseconds at most. */
static void change_to_fences(void) {
  ohbfc_calls_need_fence = true;
  ohbfc_sleep(20 * 1000);
  all_calls_fence = true;
}

void ohbfc_barrier_for_free(void) {
  atomic_thread_fence(memory_order_seq_cst);
  if (ohbfc_has_other_callers() && !all_calls_fence && !fence_others()) change_to_fences();
}
