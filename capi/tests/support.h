/* What several of the C tests need. */
#ifndef OHBF_TESTS_SUPPORT_H
#define OHBF_TESTS_SUPPORT_H

#define _GNU_SOURCE
#include "check.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef _WIN32
#include "system.h"
#else
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#endif

#define OPTIONS(...) (&(ohbf_options){.struct_size = sizeof(ohbf_options), __VA_ARGS__})
#define BLOCKED OPTIONS(.layout = OHBF_LAYOUT_BLOCKED)
#define INVALID(call, text) FAILS(call, OHBF_ERR_INVALID_ARGUMENT, text)

/* Each layout with each hash of keys. */
enum { SHAPES = 4 };
ohbf_options shape(int index, uint32_t flags);

ohbf_filter *new_filter(uint64_t capacity, double rate, const ohbf_options *options);
ohbf_info describe(const ohbf_filter *f);
uint64_t len_of(const ohbf_filter *f);
bool equal(const ohbf_filter *a, const ohbf_filter *b);
double measure(ohbf_status (*what)(const ohbf_filter *, double *), const ohbf_filter *f);

/* These take the integers from first up to end. */
void add_range(ohbf_filter *f, uint64_t first, uint64_t end);
uint64_t count_range(const ohbf_filter *f, uint64_t first, uint64_t end);

/* A write callback that takes every byte and keeps none. */
ptrdiff_t discard(void *context, const void *data, size_t len);

/* Makes enough garbage that the runtime has to collect it. */
void force_collections(void);

/* A field of /proc/self/status, such as "VmRSS", in bytes. */
long status_bytes(const char *field);

uint64_t next_random(uint64_t *state);
pthread_t start_thread(void *(*run)(void *), void *argument);

#ifndef _WIN32
void set_limit(int resource, rlim_t value);

/* Sends this process the signal 2,000 times a second, until it ends. */
void keep_signalling(int signal_number);

/* Forks. The child is killed if it hangs, and ends with end_child. */
pid_t fork_child(void);
__attribute__((noreturn)) void end_child(void);
bool succeeds(pid_t child);
bool dies_of(pid_t child, int signal_number);
#endif

#endif
