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

#define OHBF_VARIABLES 3

/* What a copy of the library is told before it loads. */
struct ohbfc_settings {
  bool is_copy;
  char variables[OHBF_VARIABLES][48]; /* for the runtime: each is NAME=value, or empty */
};

#pragma GCC visibility push(hidden)

extern struct ohbfc_settings ohbfc_settings;

/* Package entry passes these to the runtime. It starts none unless they have been prepared. */
extern uintptr_t ohbfc_runtime_arguments[];
void ohbfc_prepare_arguments(void);

/* Says what a new runtime would be refused, or returns NULL. */
const char *ohbfc_shortage(void);

/* Has every call fail, because of this shortage. */
void ohbfc_do_without_runtime(const char *shortage);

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
