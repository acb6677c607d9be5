/* The C layer's private interface: what a process keeps across forks. */
#ifndef OHBF_PROCESS_H
#define OHBF_PROCESS_H

#include <pthread.h>
#include <stdatomic.h>

#define OHBF_SLOT_PAGES 4096

/* State of the library as first loaded, which every later copy of it shares. */
struct ohbfc_process {
  pthread_key_t error_key;
  int has_error_key;
  void *slot_pages[OHBF_SLOT_PAGES];
};

#pragma GCC visibility push(hidden)

extern struct ohbfc_process *ohbfc_process;

void *ohbfc_slot_pages(void);
void ohbfc_set_error(const char *message, int error_number);

/* The Go exports of this copy, defined in entry.c. */
struct ohbfc_exports;
extern const struct ohbfc_exports ohbfc_own_exports;

/* The exports of a runtime that is alive in this process; NULL after a fork. */
extern const struct ohbfc_exports *_Atomic ohbfc_live_exports;

/* Starts a runtime in a forked child. Returns NULL, with a message, if it cannot. */
const struct ohbfc_exports *ohbfc_restart(void);

/* Does nothing; see signals.c. */
void ohbfc_link_signals(void);

#pragma GCC visibility pop

#endif
