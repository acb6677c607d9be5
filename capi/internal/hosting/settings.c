//go:build linux

/* Gives the Go runtime an environment of its own.
 *
 * Left alone, the runtime reads the arguments that glibc gives a constructor, and expects the
 * environment and the kernel's auxiliary vector to follow them as they did at exec. It aborts if
 * the host has edited that memory, and on values of GOMEMLIMIT and GODEBUG that were never meant
 * for it. So it gets a block in that same layout, with only what is safe. */
#define _GNU_SOURCE
#include "private.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

/* It has a place in the library's file, so that image.c can write it into a copy. */
struct ohbfc_settings ohbfc_settings __attribute__((section(".data")));

static const unsigned long tags[] = {AT_PAGESZ, AT_SYSINFO_EHDR, AT_HWCAP, AT_HWCAP2, AT_SECURE};
enum { TAGS = sizeof tags / sizeof *tags };

/* First comes the end of an empty list of arguments, which the runtime skips unread. Package entry
 * takes any value there but 0 as its signal to start. The variables follow, and then the tags with
 * AT_RANDOM, each list ending in zeros. */
uintptr_t ohbfc_runtime_arguments[1 + OHBF_VARIABLES + 1 + 2 * (TAGS + 1) + 2];

static bool is_small_number(const char *text) {
  const size_t digits = strspn(text, "0123456789");
  return digits >= 1 && digits <= 3 && !text[digits] && text[0] != '0';
}

static void keep(int index, const char *name, bool must_be_number) {
  const char *value = getenv(name);
  if (value && (!must_be_number || is_small_number(value)))
    snprintf(ohbfc_settings.variables[index], sizeof *ohbfc_settings.variables, "%s=%s", name,
             value);
}

/* The kernel's own random bytes are the same in every child of a fork, and the runtime would
 * overwrite them. These only name temporary files and mark locks, so a weak seed will do. */
static uintptr_t new_seed(void) {
  static uint64_t seed[2];
  const int without_waiting = 1;
  if (syscall(SYS_getrandom, seed, sizeof seed, without_waiting) != sizeof seed)
    seed[0] = (uintptr_t)seed, seed[1] = (uint64_t)getpid();
  return (uintptr_t)seed;
}

void ohbfc_prepare_arguments(void) {
  if (!ohbfc_settings.is_copy) { /* a copy must choose the kernels that the original chose */
    keep(0, "OHBF_KERNEL", false);
    keep(1, "GOMAXPROCS", true);
    keep(2, "GOGC", true);
  }
  uintptr_t *next = ohbfc_runtime_arguments;
  *next++ = true;
  for (int i = 0; i < OHBF_VARIABLES; i++)
    if (*ohbfc_settings.variables[i]) *next++ = (uintptr_t)ohbfc_settings.variables[i];
  next++;
  for (int i = 0; i < TAGS; i++) {
    *next++ = tags[i];
    *next++ = getauxval(tags[i]);
  }
  *next++ = AT_RANDOM;
  *next = new_seed();
}
