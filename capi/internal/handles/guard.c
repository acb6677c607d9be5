/* Holding and freeing handles. handles.h says how the two meet. */
#include "../hosting/system.h"
#include "private.h"

static bool is_live(uintptr_t handle) {
  struct ohbfc_slot *slot = ohbfc_slot_of(handle);
  return slot && __atomic_load_n(&slot->live, __ATOMIC_ACQUIRE) == handle;
}

/* Clears a field if it holds the handle. Of threads that race to do so, one succeeds. */
static bool take(uintptr_t *field, uintptr_t handle) {
  return __atomic_compare_exchange_n(field, &handle, 0, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
}

uintptr_t ohbfc_hold(struct ohbfc_caller *caller, int which, uintptr_t handle) {
  atomic_store_explicit(&caller->held[which], handle, memory_order_relaxed);
  ohbfc_barrier_for_call();
  return !handle || is_live(handle) ? handle : OHBF_STALE_HANDLE;
}

/* Moves on from odd to even, or from even to odd. */
static void step_holds_all(struct ohbfc_caller *caller) {
  const unsigned old = atomic_load_explicit(&caller->holds_all, memory_order_relaxed);
  atomic_store_explicit(&caller->holds_all, old + 1, memory_order_release);
}

void ohbfc_hold_all(struct ohbfc_caller *caller) {
  step_holds_all(caller);
  ohbfc_barrier_for_call();
}

/* Waits for a direct call on the handle, and for a call that holds every filter. Either is brief
 * unless its thread is off its core, and waiting spares it a second look at the slot. */
static void await_brief_calls(const struct ohbfc_caller *caller, uintptr_t handle) {
  const unsigned all = caller->holds_all;
  for (unsigned long spins = 0; caller->direct == handle || (all % 2 && caller->holds_all == all);
       spins++)
    if (spins > 1000) ohbfc_sleep(20);
}

/* Releases a freed filter, unless a call that entered Go holds it. Each such call comes here as it
 * ends. */
static void release_if_idle(uintptr_t handle, ohbfc_release_fn release) {
  struct ohbfc_slot *slot = ohbfc_slot_of(handle);
  if (!slot || __atomic_load_n(&slot->unreleased, __ATOMIC_ACQUIRE) != handle) return;
  ohbfc_barrier_for_free();
  for (struct ohbfc_caller *caller = ohbfc_callers; caller; caller = caller->next) {
    if (caller->held[0] == handle || caller->held[1] == handle) return;
    await_brief_calls(caller, handle);
  }
  if (take(&slot->unreleased, handle)) release(handle);
}

void ohbfc_end_call(struct ohbfc_caller *caller, ohbfc_release_fn release) {
  if (atomic_load_explicit(&caller->holds_all, memory_order_relaxed) % 2) step_holds_all(caller);
  for (int which = 0; which < 2; which++) {
    const uintptr_t handle = atomic_load_explicit(&caller->held[which], memory_order_relaxed);
    if (!handle) continue;
    atomic_store_explicit(&caller->held[which], 0, memory_order_release);
    ohbfc_barrier_for_call();
    if (!is_live(handle)) release_if_idle(handle, release);
  }
  caller->busy = false;
}

int ohbfc_free(uintptr_t handle, ohbfc_release_fn release) {
  struct ohbfc_slot *slot = ohbfc_slot_of(handle);
  if (!slot || !take(&slot->live, handle)) return release(OHBF_STALE_HANDLE); /* for its error */
  release_if_idle(handle, release);
  return 0;
}
