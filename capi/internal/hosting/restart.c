//go:build linux

/* Gives each call a Go runtime that is alive and knows its thread.
 *
 * A forked child has none of the runtime's threads, and entering that runtime can
 * hang. So its first call loads a fresh copy of this library, with a runtime of
 * its own, and from then on the wrappers call that copy's exports. */
#define _GNU_SOURCE
#include "holding.h"
#include "private.h"
#include "system.h"

#include <stdio.h>

const struct ohbfc_exports *_Atomic ohbfc_live_exports;

static bool runtime_is_dead;
static pthread_mutex_t restart_lock = PTHREAD_MUTEX_INITIALIZER;

/* A fork waits for a restart in another thread, which would leave the child half a dlopen. */
static void before_fork(void) { pthread_mutex_lock(&restart_lock); }

static void in_parent(void) { pthread_mutex_unlock(&restart_lock); }

/* A signal must not enter the dead runtime any more than a call may. */
static void in_child(void) {
  ohbfc_live_exports = NULL;
  runtime_is_dead = true;
  ohbfc_return_signals();
  pthread_mutex_unlock(&restart_lock);
}

/* The runtime adopts a thread at its first call. Threads that arrive together spin on one lock of
 * its own, and starve the thread that holds it. So they take turns here, where they sleep. */
static struct ohbfc_thread_key adopted;
void ohbfgo_greet(void);

bool ohbfc_knows_this_thread(void) { return !adopted.exists || ohbfc_thread_pointer(adopted); }

static void have_this_thread_adopted(void) {
  OHBF_HOLD_SIGNALS(OHBF_HOLD_ALL);
  ((void (*)(void))ohbfc_in_live_copy((uintptr_t)ohbfgo_greet))();
  ohbfc_set_thread_pointer(adopted, &adopted);
}

static char why_never_started[160];

void ohbfc_do_without_runtime(const char *shortage) {
  snprintf(why_never_started, sizeof why_never_started, "ohbf: could not start: %s", shortage);
}

const struct ohbfc_exports *ohbfc_restart(const struct ohbfc_exports *own) {
  if (*why_never_started) {
    ohbfc_set_error(why_never_started, 0);
    return NULL;
  }
  pthread_mutex_lock(&restart_lock);
  if (runtime_is_dead) runtime_is_dead = !ohbfc_load_copy();
  if (!runtime_is_dead) {
    have_this_thread_adopted();
    ohbfc_live_exports = (const struct ohbfc_exports *)ohbfc_in_live_copy((uintptr_t)own);
  }
  const struct ohbfc_exports *exports = ohbfc_live_exports;
  pthread_mutex_unlock(&restart_lock);
  return exports;
}

void ohbfc_prepare_for_forks(void) {
  ohbfc_keep_image();
  adopted = ohbfc_make_thread_key(NULL);
  pthread_atfork(before_fork, in_parent, in_child);
}
