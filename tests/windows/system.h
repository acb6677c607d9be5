/* As much of POSIX as the C tests need on Windows, beyond what MinGW has. */
#ifndef OHBF_TESTS_WINDOWS_SYSTEM_H
#define OHBF_TESTS_WINDOWS_SYSTEM_H

#include <stddef.h>

enum { PROT_NONE, PROT_READ, PROT_WRITE };
enum { MAP_PRIVATE = 1, MAP_ANONYMOUS };

/* It maps only anonymous memory. */
void *mmap(void *address, size_t len, int access, int flags, int fd, long offset);
int mprotect(void *address, size_t len, int access);

#endif
