/* The C layer's private interface: what a process keeps across forks. */
#ifndef OHBF_PROCESS_H
#define OHBF_PROCESS_H

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>

#define OHBF_SLOT_PAGES 4096
#define OHBF_TAKEN_SIGNALS 4

/* State of the library as first loaded, which every later copy of it shares. */
struct ohbfc_process {
  pthread_key_t error_key;
  int has_error_key;
  void *slot_pages[OHBF_SLOT_PAGES];
};

/* The handler that a runtime installed, and the host's actions that it replaced. */
struct ohbfc_signals {
  void (*runtime)(int);
  struct sigaction host[OHBF_TAKEN_SIGNALS];
};

#pragma GCC visibility push(hidden)

extern struct ohbfc_process *ohbfc_process;

void *ohbfc_slot_pages(void);
void ohbfc_make_error_key(void);
void ohbfc_set_error(const char *message, int error_number);

/* The Go exports of this copy, defined in entry.c. */
struct ohbfc_exports;
extern const struct ohbfc_exports ohbfc_own_exports;

/* The exports of a runtime that is alive in this process; NULL after a fork. */
extern const struct ohbfc_exports *_Atomic ohbfc_live_exports;

/* Starts a runtime in a forked child. Returns NULL, with a message, if it cannot. */
const struct ohbfc_exports *ohbfc_restart(void);

/* Called once the library has loaded. */
void ohbfc_prepare_for_forks(void);

extern struct ohbfc_signals ohbfc_signals;

/* Puts the host's actions back wherever the runtime's handler is still installed. */
void ohbfc_return_signals(void);

/* Called by Go when it has initialised. */
void ohbfc_runtime_started(void);

#pragma GCC visibility pop

#endif
