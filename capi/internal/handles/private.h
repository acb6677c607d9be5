/* What the C files of this folder share, and what direct calls inline. */
#ifndef OHBF_HANDLES_PRIVATE_H
#define OHBF_HANDLES_PRIVATE_H

#include "handles.h"

#include <stdatomic.h>

/* Each record has two cache lines to itself, since CPUs fetch them in pairs. */
struct ohbfc_caller {
  _Alignas(128) atomic_uintptr_t direct; /* the handle of a direct call, or 0 */
  struct ohbfc_call *volatile compiled;  /* its call of compiled Go, if it is making one */
  atomic_uintptr_t held[2];              /* the handles of a call that enters Go, or 0 */

  atomic_uint holds_all; /* odd during a call that holds every filter, and new for each */

  bool busy;                   /* whether such a call is under way */
  struct ohbfc_caller *nested; /* the record for a call made from inside that one, by a callback */

  atomic_bool owned;         /* whether a thread has this record */
  struct ohbfc_caller *next; /* in the list of all records, which only grows */
};

#pragma GCC visibility push(hidden)

extern struct ohbfc_table ohbfc_table;

/* The head of the list of all records. */
extern struct ohbfc_caller *_Atomic ohbfc_callers;

/* This thread's record. It is NULL before the thread's first call, and again after a fork. */
extern _Thread_local struct ohbfc_caller *ohbfc_this_caller
    __attribute__((tls_model("initial-exec")));

/* Gives this thread its record, and returns it, or NULL if there is no memory. */
struct ohbfc_caller *ohbfc_enrol_this_thread(void);

/* Whether any other thread has a record. */
bool ohbfc_has_other_callers(void);

/* Set where the system cannot run a barrier on other threads, so that each runs its own. */
extern atomic_bool ohbfc_calls_need_fence;

/* The free's side of the barrier. Afterwards, either this thread sees what a call wrote before its
 * own side, or that call sees what this thread wrote before now. */
void ohbfc_barrier_for_free(void);

/* These three are called once, as the original library loads. */
void ohbfc_choose_barrier(void);
void ohbfc_prepare_records(void);
void ohbfc_prepare_direct_calls(void);

#pragma GCC visibility pop

/* The call's side of the barrier. Usually it only keeps the compiler from reordering. */
static inline void ohbfc_barrier_for_call(void) {
  atomic_signal_fence(memory_order_seq_cst);
  if (__builtin_expect(atomic_load_explicit(&ohbfc_calls_need_fence, memory_order_relaxed), 0))
    atomic_thread_fence(memory_order_seq_cst);
}

/* Returns the slot that any number would name as a handle, or NULL if there is no such slot. */
static inline struct ohbfc_slot *ohbfc_slot_of(uintptr_t handle) {
  struct ohbfc_slot **page = &ohbfc_table.pages[handle / OHBF_PAGE_SLOTS % OHBF_SLOT_PAGES];
  struct ohbfc_slot *slots = __atomic_load_n(page, __ATOMIC_ACQUIRE);
  return slots ? &slots[handle % OHBF_PAGE_SLOTS] : NULL;
}

#endif
