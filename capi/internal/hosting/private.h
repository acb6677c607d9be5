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

/* Only the shared library can be loaded again, and only by glibc. */
#if defined(__GLIBC__) && !defined(OHBF_STATIC)
#define OHBF_LOADS_COPIES 1
#else
#define OHBF_LOADS_COPIES 0
#endif

/* Where the original library was loaded, and from which file. */
struct ohbfc_image {
  const char *base, *name;
  size_t size; /* 0 if the file could not be read */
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

extern struct ohbfc_image ohbfc_image;
void ohbfc_keep_image(void);

/* Writes the file that a copy is loaded from. If that fails, errno says why. */
bool ohbfc_write_image(int fd);

/* Starts a copy of the library. If that fails, it leaves a message for the thread. */
bool ohbfc_load_copy(void);

/* Finds a variable or a function of the original in the last copy to be loaded, if there is one. */
uintptr_t ohbfc_in_live_copy(uintptr_t address);

/* Called once, when the original library has loaded. */
void ohbfc_prepare_for_forks(void);

#pragma GCC visibility pop

#endif
