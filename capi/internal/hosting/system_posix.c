//go:build unix

#include "system.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <time.h>

struct ohbfc_thread_key ohbfc_make_thread_key(void (*at_end)(void *)) {
  pthread_key_t id = 0;
  const bool exists = pthread_key_create(&id, at_end) == 0;
  return (struct ohbfc_thread_key){id, exists};
}

void *ohbfc_thread_pointer(struct ohbfc_thread_key key) {
  return key.exists ? pthread_getspecific((pthread_key_t)key.id) : NULL;
}

bool ohbfc_set_thread_pointer(struct ohbfc_thread_key key, void *pointer) {
  return key.exists && pthread_setspecific((pthread_key_t)key.id, pointer) == 0;
}

void ohbfc_after_fork(void (*in_child)(void)) { pthread_atfork(NULL, NULL, in_child); }

void ohbfc_sleep(long microseconds) {
  struct timespec rest = {.tv_nsec = microseconds * 1000};
  while (nanosleep(&rest, &rest) != 0 && errno == EINTR) continue;
}

void *ohbfc_allocate_for_good(size_t alignment, size_t size) {
  void *block;
  return posix_memalign(&block, alignment, size) == 0 ? block : NULL;
}
