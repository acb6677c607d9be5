/* The writers' lock. Because the GIL guards its fields, taking it is a few plain stores, and only
 * a thread that has to wait needs anything from the system. */
#include "native.h"

#include <pthread.h>

/* How many forks have led to this process. */
static unsigned long generation;

static void count_fork(void) { generation++; }

int lock_init_module(void) {
  if (pthread_atfork(NULL, NULL, count_fork) == 0) return 0;
  PyErr_NoMemory();
  return -1;
}

/* The threads that held or awaited a lock do not exist in a forked child. Each lock finds that out
 * when it is next used, so a fork need not visit them all. The old gate is abandoned, since it may
 * have been in the middle of a change. */
static void reset_if_forked(struct lock *lock) {
  if (lock->generation != generation) *lock = (struct lock){.generation = generation};
}

/* Sleeps until the gate opens, and returns 1. If a signal comes first, its handler runs, and the
 * result is 0, or -1 if the handler raised an exception. */
static int wait_at_gate(struct lock *lock) {
  if (!lock->gate) {
    if (!(lock->gate = PyThread_allocate_lock())) {
      PyErr_NoMemory();
      return -1;
    }
    PyThread_acquire_lock(lock->gate, NOWAIT_LOCK);
  }
  PyThread_type_lock gate = lock->gate;
  lock->waiters++;
  PyThreadState *thread = PyEval_SaveThread();
  PyLockStatus status = PyThread_acquire_lock_timed(gate, -1, 1);
  PyEval_RestoreThread(thread);
  lock->waiters--;
  if (status != PY_LOCK_ACQUIRED) return PyErr_CheckSignals();
  lock->gate_is_open = false;
  return 1;
}

int lock_acquire(struct lock *lock) {
  unsigned long self = PyThread_get_thread_ident();
  for (int passed_gate = 0;;) {
    reset_if_forked(lock);
    /* A newcomer queues behind the waiters even when the lock is free. Otherwise a long batch
     * would take it back after every chunk, before any waiter could get the GIL. */
    if (lock->depth ? lock->owner == self : passed_gate || !lock->waiters) break;
    if ((passed_gate = wait_at_gate(lock)) < 0) return -1;
  }
  lock->owner = self;
  lock->depth++;
  return 0;
}

void lock_release(struct lock *lock) {
  reset_if_forked(lock);
  /* A thread that took the lock and then forked no longer holds it in the child. */
  if (lock->depth == 0 || lock->owner != PyThread_get_thread_ident()) return;
  if (--lock->depth == 0 && lock->waiters && !lock->gate_is_open) {
    lock->gate_is_open = true;
    PyThread_release_lock(lock->gate);
  }
}

void lock_destroy(struct lock *lock) {
  reset_if_forked(lock);
  if (!lock->gate) return;
  if (!lock->gate_is_open) PyThread_release_lock(lock->gate);
  PyThread_free_lock(lock->gate);
}
