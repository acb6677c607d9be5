/* What the library's C needs of the operating system. system_posix.c and pin.c, or
 * system_windows.c, supply it, so that the files that use it are the same everywhere. */
#ifndef OHBF_HOSTING_SYSTEM_H
#define OHBF_HOSTING_SYSTEM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Names a pointer that each thread has of its own. If the system had no key to give, every
 * thread's pointer stays NULL. */
struct ohbfc_thread_key {
  uintptr_t id;
  bool exists;
};

#pragma GCC visibility push(hidden)

/* Call this only as the library loads. When a thread ends, at_end gets its pointer, unless that is
 * NULL. */
struct ohbfc_thread_key ohbfc_make_thread_key(void (*at_end)(void *));

void *ohbfc_thread_pointer(struct ohbfc_thread_key key);

/* Returns whether it succeeded. */
bool ohbfc_set_thread_pointer(struct ohbfc_thread_key key, void *pointer);

/* Keeps the library's code loaded for good, since the runtime's threads cannot be stopped. */
void ohbfc_stay_loaded(void);

/* Has in_child run in the child of every fork, on a system that has forks. */
void ohbfc_after_fork(void (*in_child)(void));

/* Sleeps for less than a second, as nearly as the system can. A signal does not cut it short. */
void ohbfc_sleep(long microseconds);

/* Returns aligned memory that is never to be freed, or NULL. */
void *ohbfc_allocate_for_good(size_t alignment, size_t size);

#pragma GCC visibility pop

#endif
