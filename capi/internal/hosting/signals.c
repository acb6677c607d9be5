//go:build linux

/* The signals whose handlers the Go runtime replaces. */
#define _GNU_SOURCE
#include "private.h"

#include <stddef.h>

static const int taken[OHBF_TAKEN_SIGNALS] = {SIGURG, SIGSEGV, SIGBUS, SIGFPE};

struct ohbfc_signals ohbfc_signals;
bool (*ohbfc_recover_from_fault)(void *context);

static struct sigaction action_for(int signal_number) {
  struct sigaction action = {0};
  sigaction(signal_number, NULL, &action);
  return action;
}

void ohbfc_note_host_signals(void) {
  for (int i = 0; i < OHBF_TAKEN_SIGNALS; i++) ohbfc_signals.host[i] = action_for(taken[i]);
}

bool ohbfc_note_runtime_handler(void) {
  ohbfc_signals.runtime = action_for(taken[0]).sa_sigaction;
  return ohbfc_signals.runtime != ohbfc_signals.host[0].sa_sigaction;
}

/* A code above 0 means that the kernel sent the signal, and not another program. */
static void on_fault(int signal_number, siginfo_t *info, void *context) {
  if (info->si_code <= 0 || !ohbfc_recover_from_fault(context))
    ohbfc_signals.runtime(signal_number, info, context);
}

static void watch(int signal_number) {
  struct sigaction action = action_for(signal_number);
  if (action.sa_sigaction != ohbfc_signals.runtime) return;
  action.sa_sigaction = on_fault;
  sigaction(signal_number, &action, NULL);
}

void ohbfc_watch_for_faults(void) {
  if (!ohbfc_recover_from_fault) return;
  watch(SIGSEGV);
  watch(SIGBUS);
}

void ohbfc_return_signals(void) {
  for (int i = 0; i < OHBF_TAKEN_SIGNALS; i++) {
    const struct sigaction now = action_for(taken[i]);
    if (now.sa_sigaction == ohbfc_signals.runtime || now.sa_sigaction == on_fault)
      sigaction(taken[i], &ohbfc_signals.host[i], NULL);
  }
}
