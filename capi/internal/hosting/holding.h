/* Keeps the host's signal handlers off Go's stacks, on arm64.
 *
 * A handler without SA_ONSTACK runs on the stack that it interrupts. Go's code for arm64 keeps
 * frame pointers and return addresses just below the stack pointer, which is where Linux puts a
 * signal's frame, so such a handler can crash the runtime. A call therefore holds those signals
 * back until it returns. On other systems the two macros here add no code. */
#ifndef OHBF_HOLDING_H
#define OHBF_HOLDING_H

#include <stdint.h>

#if defined(__aarch64__) && defined(__linux__)
#define OHBF_HOLDS_SIGNALS 1
#else
#define OHBF_HOLDS_SIGNALS 0
#endif

/* It takes some fifty system calls to learn which signals have such a handler, and two to hold and
 * release any number of them. So each call says how it can afford to choose. */
enum ohbfc_holding {
  OHBF_HOLD_EXACTLY,      /* Look at the handlers now: the call may wait, or take long. */
  OHBF_HOLD_AS_LAST_SEEN, /* Trust a recent look: the call may come once for each key. */
  OHBF_HOLD_ALL,          /* Hold every signal, without a look: the call is brief. */
};

#pragma GCC visibility push(hidden)

/* Called once, when the original library has loaded. */
void ohbfc_make_holding_key(void);

/* A set of signals is a word, in which signal n is bit n - 1. */
uint64_t ohbfc_signals_to_hold(enum ohbfc_holding how);

/* Blocks these signals in this thread, until it calls ohbfc_release_signals. */
void ohbfc_hold_signals(uint64_t signals);

/* Unblocks the signals that this thread was holding, and returns them. Those that the host itself
 * had blocked stay so. */
uint64_t ohbfc_release_signals(void);

#pragma GCC visibility pop

#if OHBF_HOLDS_SIGNALS

static inline void ohbfc_release_at_exit(const uint64_t *signals) {
  if (*signals) ohbfc_release_signals();
}

static inline void ohbfc_hold_at_exit(const uint64_t *signals) { ohbfc_hold_signals(*signals); }

/* Holds signals until the enclosing block ends. Put it before any call into Go. */
#define OHBF_HOLD_SIGNALS(how)                                                                     \
  __attribute__((cleanup(ohbfc_release_at_exit))) uint64_t held = ohbfc_signals_to_hold(how);      \
  ohbfc_hold_signals(held)

/* Lets them through until the enclosing block ends. Put it before any call back into the host. */
#define OHBF_ADMIT_SIGNALS()                                                                       \
  __attribute__((cleanup(ohbfc_hold_at_exit), unused)) uint64_t admitted = ohbfc_release_signals()

#else

#define OHBF_HOLD_SIGNALS(how) (void)0
#define OHBF_ADMIT_SIGNALS() (void)0

#endif

#endif
