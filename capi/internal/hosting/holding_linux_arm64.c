/* Chooses the signals that a call holds back, and blocks them. holding.h says why. */
#define _GNU_SOURCE
#include "holding.h"
#include "hosting.h"
#include "system.h"

#include <signal.h>
#include <time.h>

#define LAST_SIGNAL 64
#define BIT(signal_number) (UINT64_C(1) << ((signal_number)-1))

/* The system cannot block these, or kills a process whose own thread causes one while blocked. */
#define UNBLOCKABLE                                                                                \
  (BIT(SIGKILL) | BIT(SIGSTOP) | BIT(SIGILL) | BIT(SIGTRAP) | BIT(SIGABRT) | BIT(SIGBUS) |         \
   BIT(SIGFPE) | BIT(SIGSEGV) | BIT(SIGSYS))

/* Go unblocks these on its own threads. Holding one would only send it there, to a smaller stack.
 * The last three are those that the C libraries keep for themselves. */
#define OPEN_TO_GO                                                                                 \
  (BIT(SIGURG) | BIT(SIGCHLD) | BIT(SIGPROF) | BIT(SIGSTKFLT) | BIT(32) | BIT(33) | BIT(34))

#define HOLDABLE (~(UNBLOCKABLE | OPEN_TO_GO))

static bool runs_on_any_stack(int signal_number) {
  struct sigaction action;
  return sigaction(signal_number, NULL, &action) == 0 && action.sa_handler != SIG_DFL &&
         action.sa_handler != SIG_IGN && !(action.sa_flags & SA_ONSTACK);
}

static uint64_t look_at_handlers(void) {
  uint64_t signals = 0;
  for (int n = 1; n <= LAST_SIGNAL; n++)
    if (HOLDABLE & BIT(n) && runs_on_any_stack(n)) signals |= BIT(n);
  return signals;
}

/* The coarse clock needs no system call. */
static int64_t now_in_tenths_of_a_second(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
  return (int64_t)now.tv_sec * 10 + now.tv_nsec / 100000000;
}

static _Atomic uint64_t last_seen;
static _Atomic int64_t time_of_last_look = -1;

uint64_t ohbfc_signals_to_hold(enum ohbfc_holding how) {
  if (how == OHBF_HOLD_ALL) return HOLDABLE;
  const int64_t now = now_in_tenths_of_a_second();
  if (how == OHBF_HOLD_AS_LAST_SEEN && now == time_of_last_look) return last_seen;
  const uint64_t signals = look_at_handlers();
  last_seen = signals;
  time_of_last_look = now;
  return signals;
}

/* Each thread's pointer is the set that it is holding. After a fork, the original library holds
 * signals and its copy's callbacks admit them, so both use the original's key. */
static struct ohbfc_thread_key own_key;

void ohbfc_make_holding_key(void) { own_key = ohbfc_make_thread_key(NULL); }

static struct ohbfc_thread_key holding_key(void) {
  return *(const struct ohbfc_thread_key *)ohbfc_in_original(&own_key);
}

/* Changes this thread's mask, and returns the one before. On Linux a sigset_t begins with the same
 * word that this file uses for a set. */
static uint64_t change_mask(int how, uint64_t signals) {
  union {
    sigset_t set;
    uint64_t word;
  } change, before;
  sigemptyset(&change.set);
  change.word = signals;
  pthread_sigmask(how, &change.set, &before.set);
  return before.word;
}

void ohbfc_hold_signals(uint64_t signals) {
  if (!signals) return;
  const uint64_t held = signals & ~change_mask(SIG_BLOCK, signals);
  /* What cannot be recorded would never be released. */
  if (!ohbfc_set_thread_pointer(holding_key(), (void *)held)) change_mask(SIG_UNBLOCK, held);
}

uint64_t ohbfc_release_signals(void) {
  const uint64_t held = (uintptr_t)ohbfc_thread_pointer(holding_key());
  if (!held) return 0;
  ohbfc_set_thread_pointer(holding_key(), NULL);
  change_mask(SIG_UNBLOCK, held);
  return held;
}
