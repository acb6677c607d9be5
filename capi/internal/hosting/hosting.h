/* What the hosting of the Go runtime offers to the rest of the library's C. */
#ifndef OHBF_HOSTING_H
#define OHBF_HOSTING_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#pragma GCC visibility push(hidden)

/* The child of a fork loads a copy of the library, for the sake of its fresh Go runtime. The host
 * goes on calling the original's functions, and only those call into the copy. */

/* Whether this code belongs to such a copy. */
bool ohbfc_is_copy(void);

/* Finds a variable of this library in the original, where it outlives every runtime. */
void *ohbfc_in_original(void *variable);

/* Says that no copy uses the thread-local variable at this offset in the library's block of them.
 * Each copy's block comes out of a small reserve in the loader, which limits the generations of
 * forks. If the variable is the block's last, copies get a block without it. */
void ohbfc_leave_out_of_copies(size_t offset, size_t size);

/* A table of the Go functions that C calls. Whoever defines it names it to the two below. */
struct ohbfc_exports;

/* Returns the table of a runtime that is alive in this process and knows this thread, and starts
 * one if need be. Returns NULL, with a message for the thread, if that cannot be done. */
const struct ohbfc_exports *ohbfc_restart(const struct ohbfc_exports *own);

/* What ohbfc_restart last returned in this process; NULL before then. */
extern const struct ohbfc_exports *_Atomic ohbfc_live_exports;

/* Whether this thread may call into the runtime without ohbfc_restart. */
bool ohbfc_knows_this_thread(void);

static inline const struct ohbfc_exports *ohbfc_exports(const struct ohbfc_exports *own) {
  const struct ohbfc_exports *go = atomic_load_explicit(&ohbfc_live_exports, memory_order_acquire);
  return go && ohbfc_knows_this_thread() ? go : ohbfc_restart(own);
}

/* If set before the runtime starts, this sees each SIGSEGV and SIGBUS that an instruction causes,
 * ahead of the runtime. It is given the ucontext_t, and returns true if it has dealt with it. */
extern bool (*ohbfc_recover_from_fault)(void *context);

/* Called once, when the original library has loaded. */
void ohbfc_make_error_key(void);

/* Leaves a message, and the errno behind it, for the calling thread. */
void ohbfc_set_error(const char *message, int error_number);

/* Whether the system would give this many more threads, up to the most. Linux only. */
#define OHBF_MOST_PROBED_THREADS 10
bool ohbfc_can_have_threads(int count);

/* Called by Go when it has initialised. */
void ohbfc_runtime_started(void);

#pragma GCC visibility pop

#endif
