/* Starts the Go runtime's threads with signals blocked.
 *
 * They start before main, so a host that later blocks SIGTERM to sigwait for it
 * would otherwise have it delivered to one of them, and die. The runtime starts
 * in a constructor that runs between these two. */
#include "process.h"

#include <signal.h>

static sigset_t host_mask;

__attribute__((constructor(101))) static void block_signals(void) {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &host_mask);
}

__attribute__((constructor)) static void restore_signals(void) {
  pthread_sigmask(SIG_SETMASK, &host_mask, NULL);
}

/* Constructors run in link order, and a linker takes files from an archive as
 * they are needed. Only Go refers to this one, which puts it after the runtime. */
void ohbfc_link_signals(void) {}
