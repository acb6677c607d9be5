/* What this folder's files for Linux share. */
#ifndef OHBF_HOSTING_PRIVATE_H
#define OHBF_HOSTING_PRIVATE_H

#include "hosting.h"

#include <pthread.h>
#include <signal.h>

#define OHBF_TAKEN_SIGNALS 4

/* The handler that a runtime installed, and the host's actions that it replaced. */
struct ohbfc_signals {
  void (*runtime)(int, siginfo_t *, void *);
  struct sigaction host[OHBF_TAKEN_SIGNALS];
};

#pragma GCC visibility push(hidden)

extern struct ohbfc_signals ohbfc_signals;

/* Called just before the runtime's constructor. */
void ohbfc_note_host_signals(void);

/* Called just after it. Returns whether it installed its handler. */
bool ohbfc_note_runtime_handler(void);

/* Puts the host's actions back wherever the library's handlers are still installed. */
void ohbfc_return_signals(void);

/* Puts ohbfc_recover_from_fault ahead of the handler of a runtime that has just started. */
void ohbfc_watch_for_faults(void);

/* Called once, when the original library has loaded. */
void ohbfc_prepare_for_forks(void);

#pragma GCC visibility pop

#endif
