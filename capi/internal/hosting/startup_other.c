//go:build !linux

/* Hosting on every system but Linux, in place of startup.c, restart.c and the files they use.
 *
 * The runtime starts as Go starts it. Nothing here can run on both sides of that: macOS does not
 * order constructors across files, and Windows holds the runtime's thread until they have all
 * returned. No copy of the library is ever loaded, so the child of a fork gets an error. */
#include "hosting.h"
#include "system.h"

const struct ohbfc_exports *_Atomic ohbfc_live_exports;
bool (*ohbfc_recover_from_fault)(void *context);

static bool runtime_is_dead;

bool ohbfc_is_copy(void) { return false; }

void *ohbfc_in_original(void *variable) { return variable; }

void ohbfc_runtime_started(void) {}

bool ohbfc_knows_this_thread(void) { return true; }

const struct ohbfc_exports *ohbfc_restart(const struct ohbfc_exports *own) {
  if (!runtime_is_dead) return ohbfc_live_exports = own;
  ohbfc_set_error("ohbf: cannot run in a forked child: that takes Linux with glibc", 0);
  return NULL;
}

static void in_child(void) {
  ohbfc_live_exports = NULL;
  runtime_is_dead = true;
}

__attribute__((constructor(101))) static void prepare(void) {
  ohbfc_stay_loaded();
  ohbfc_make_error_key();
  ohbfc_after_fork(in_child);
}
