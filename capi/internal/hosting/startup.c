//go:build linux

/* Starts the Go runtime without changing its host.
 *
 * The runtime starts in a constructor that runs between the two here. Left alone it would
 * take signals that the host means to sigwait for, handle SIGPIPE, raise the limit on open
 * files, and still be opening and closing files of its own when the host's code begins. */
#define _GNU_SOURCE
#include "holding.h"
#include "private.h"
#include "system.h"

#include <sys/resource.h>
#include <time.h>

/* build.sh gives the static runtime priority 102, ahead of the host's own constructors. In the
 * shared library it has none, and comes first because constructors run in link order. */
#ifdef OHBF_STATIC
#define AFTER_RUNTIME constructor(103)
#else
#define AFTER_RUNTIME constructor
#endif

static const char *shortage;
static sigset_t host_mask;
static struct sigaction host_sigpipe;
static struct rlimit host_file_limit;

static pthread_mutex_t start_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t start_finished = PTHREAD_COND_INITIALIZER;
static bool started;

void ohbfc_runtime_started(void) {
  setrlimit(RLIMIT_NOFILE, &host_file_limit);
  pthread_mutex_lock(&start_lock);
  started = true;
  pthread_cond_signal(&start_finished);
  pthread_mutex_unlock(&start_lock);
}

/* The wait is bounded because this thread may hold a loader's lock that the runtime needs. */
static void await_runtime(void) {
  struct timespec deadline;
  clock_gettime(CLOCK_REALTIME, &deadline);
  deadline.tv_sec += 2;
  pthread_mutex_lock(&start_lock);
  while (!started && pthread_cond_timedwait(&start_finished, &start_lock, &deadline) == 0) continue;
  pthread_mutex_unlock(&start_lock);
}

__attribute__((constructor(101))) static void before_runtime(void) {
  shortage = ohbfc_is_copy() ? NULL : ohbfc_shortage(); /* the original has looked for a copy */
  if (!shortage) ohbfc_prepare_arguments();
  ohbfc_note_host_signals();
  sigaction(SIGPIPE, NULL, &host_sigpipe);
  getrlimit(RLIMIT_NOFILE, &host_file_limit);
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &host_mask); /* the runtime's threads inherit this */
}

__attribute__((AFTER_RUNTIME)) static void after_runtime(void) {
  sigaction(SIGPIPE, &host_sigpipe, NULL);
  pthread_sigmask(SIG_SETMASK, &host_mask, NULL);
  /* Under `go test` the runtime starts later, in main. */
  const bool is_starting = ohbfc_note_runtime_handler();
  if (is_starting) await_runtime();
  if (ohbfc_is_copy()) return; /* the original serves every copy */
  ohbfc_stay_loaded();
  ohbfc_make_error_key();
#if OHBF_HOLDS_SIGNALS
  ohbfc_make_holding_key();
#endif
  if (is_starting) ohbfc_watch_for_faults();
  if (shortage && !is_starting) ohbfc_do_without_runtime(shortage);
  ohbfc_prepare_for_forks();
}
