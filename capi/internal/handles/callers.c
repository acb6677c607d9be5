/* Gives each calling thread a record, and takes it back when the thread ends or the process forks.
 * Records are reused and never freed, so that a free can read them without a lock. */
#include "../hosting/hosting.h"
#include "../hosting/system.h"
#include "private.h"

#include <errno.h>
#include <string.h>

struct ohbfc_caller *_Atomic ohbfc_callers;
_Thread_local struct ohbfc_caller *ohbfc_this_caller
    __attribute__((used, tls_model("initial-exec")));

static atomic_size_t threads_with_records;

/* The key is there for its destructor. */
static struct ohbfc_thread_key thread_end;

bool ohbfc_has_other_callers(void) { return threads_with_records > (ohbfc_this_caller != NULL); }

static struct ohbfc_caller *take_record(void) {
  for (struct ohbfc_caller *record = ohbfc_callers; record; record = record->next)
    if (!record->owned && !atomic_exchange(&record->owned, true)) return record;

  struct ohbfc_caller *record =
      ohbfc_allocate_for_good(_Alignof(struct ohbfc_caller), sizeof *record);
  if (!record) return NULL;
  memset(record, 0, sizeof *record);
  record->owned = true;
  record->next = ohbfc_callers;
  while (!atomic_compare_exchange_weak(&ohbfc_callers, &record->next, record)) continue;
  return record;
}

static void return_record(struct ohbfc_caller *record) {
  record->direct = record->held[0] = record->held[1] = 0;
  record->holds_all += record->holds_all % 2;
  record->compiled = NULL;
  record->busy = false;
  record->nested = NULL;
  record->owned = false;
}

struct ohbfc_caller *ohbfc_enrol_this_thread(void) {
  if (!(ohbfc_this_caller = take_record())) return NULL;
  ohbfc_set_thread_pointer(thread_end, ohbfc_this_caller);
  threads_with_records++;
  atomic_thread_fence(memory_order_seq_cst); /* a free that missed this thread is seen by it */
  return ohbfc_this_caller;
}

struct ohbfc_caller *ohbfc_begin_call(void) {
  struct ohbfc_caller *caller = ohbfc_this_caller ? ohbfc_this_caller : ohbfc_enrol_this_thread();
  for (; caller && caller->busy; caller = caller->nested)
    if (!caller->nested) caller->nested = take_record();
  if (caller)
    caller->busy = true;
  else
    ohbfc_set_error("ohbf: out of memory: no room for this thread's record", ENOMEM);
  return caller;
}

static void at_thread_end(void *first) {
  for (struct ohbfc_caller *record = first, *nested; record; record = nested) {
    nested = record->nested;
    return_record(record);
  }
  ohbfc_this_caller = NULL;
  threads_with_records--;
}

static void end_turn(uintptr_t handle) {
  const struct ohbfc_slot *slot = handle ? ohbfc_slot_of(handle) : NULL;
  if (slot && (slot->live == handle || slot->unreleased == handle) && slot->turn)
    *(uint32_t *)slot->turn = 0;
}

/* The parent's other threads do not exist here, so their calls, turns and locks will never end. */
static void in_forked_child(void) {
  for (struct ohbfc_caller *record = ohbfc_callers; record; record = record->next) {
    if (!record->owned) continue;
    end_turn(record->direct);
    end_turn(record->held[0]); /* a call writes only to its first filter */
    return_record(record);
  }
  ohbfc_set_thread_pointer(thread_end, NULL);
  ohbfc_this_caller = NULL;
  threads_with_records = 0;
  for (size_t i = 0; i < OHBF_KEY_LOCKS; i++)
    if (ohbfc_table.key_locks[i]) ohbfc_table.key_locks[i] = 0;
}

/* Only the original's wrappers run, so no copy reads ohbfc_this_caller. C has no way to ask where a
 * variable lies in the thread-local block, but the linker knows. */
static void spare_copies_the_pointer(void) {
#if defined(__x86_64__) && defined(__linux__)
  size_t offset;
  __asm__("movq $ohbfc_this_caller@dtpoff, %q0" : "=r"(offset));
  ohbfc_leave_out_of_copies(offset, sizeof ohbfc_this_caller);
#endif
}

void ohbfc_prepare_records(void) {
  spare_copies_the_pointer();
  thread_end = ohbfc_make_thread_key(at_thread_end);
  ohbfc_after_fork(in_forked_child);
}
