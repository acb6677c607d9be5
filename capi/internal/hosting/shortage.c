//go:build linux

/* Finds out whether the system would refuse the Go runtime what it needs, since the runtime
 * itself aborts at a refusal. */
#define _GNU_SOURCE
#include "private.h"

#include <sys/mman.h>

static void *wait_at(void *gate) {
  pthread_mutex_lock(gate);
  pthread_mutex_unlock(gate);
  return NULL;
}

bool ohbfc_can_have_threads(int count) {
  pthread_t threads[OHBF_MOST_PROBED_THREADS];
  pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before); /* so that they take none of the host's signals */
  pthread_mutex_lock(&gate);
  int made = 0;
  while (made < count && pthread_create(&threads[made], NULL, wait_at, &gate) == 0) made++;
  pthread_mutex_unlock(&gate);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  for (int i = 0; i < made; i++) pthread_join(threads[i], NULL);
  return made == count;
}

/* What a 64-bit runtime claims as it starts, in order. It goes on without the second. */
static const struct claim {
  size_t mebibytes;
  int access;
  bool is_needed;
} claims[] = {
    {640, PROT_NONE, true},
    {512, PROT_NONE, false},
    {64, PROT_NONE, true},
    {40, PROT_READ | PROT_WRITE, true},
};

enum { CLAIMS = sizeof claims / sizeof *claims, STARTING_THREADS = 5 };

static const char *shortage_from(int index) {
  if (index == CLAIMS)
    return ohbfc_can_have_threads(STARTING_THREADS)
               ? NULL
               : "the system refuses five more threads (ulimit -u, -v or -d, or a cgroup's "
                 "pids.max)";
  const struct claim *claim = &claims[index];
  const size_t size = claim->mebibytes << 20;
  void *held = mmap(NULL, size, claim->access, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (held == MAP_FAILED && claim->is_needed)
    return "too little address space (ulimit -v or -d) is left";
  const char *shortage = shortage_from(index + 1);
  if (held != MAP_FAILED) munmap(held, size);
  return shortage;
}

const char *ohbfc_shortage(void) { return shortage_from(sizeof(size_t) == 8 ? 0 : CLAIMS); }
