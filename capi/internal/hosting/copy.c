//go:build linux

/* Loads a copy of the library, which has a fresh Go runtime, and finds variables across the two. */
#define _GNU_SOURCE
#include "private.h"

#include <stdio.h>

/* A copy has the layout of the original, so its variables all lie at one distance from those. */
static uintptr_t past_original; /* in a copy, that distance */
static uintptr_t to_live_copy;  /* in the original, that of the copy whose runtime is alive */

bool ohbfc_is_copy(void) { return ohbfc_settings.is_copy; }

void *ohbfc_in_original(void *variable) { return (void *)((uintptr_t)variable - past_original); }

uintptr_t ohbfc_in_live_copy(uintptr_t address) { return address + to_live_copy; }

static bool give_up(const char *reason, const char *detail) {
  char message[512];
  snprintf(message, sizeof message, "ohbf: cannot run in a forked child: %s: %s", reason, detail);
  ohbfc_set_error(message, 0);
  return false;
}

#if OHBF_LOADS_COPIES

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

/* What a new runtime reserves as it starts, with some to spare. */
#define RUNTIME_ADDRESS_SPACE ((size_t)(sizeof(size_t) == 8 ? 1600 : 600) << 20)

/* dlopen hands back any library already loaded under the same name, so a number
 * unique to this library and attempt is spelled into the path, in binary.
 *
 * A debugger opens that name too, and hangs if it finds a pipe. So the name has this process's
 * number in place of "self", and once the descriptor is to be closed it becomes the original's. */
static void *open_copy(int fd) {
  static uint64_t attempts;
  char process[16] = "", path[256];
  if (readlink("/proc/self", process, sizeof process - 1) < 0) strcpy(process, "self");
  char *end = path + sprintf(path, "/proc/%s/fd/", process);
  for (uint64_t n = (uintptr_t)&attempts ^ ++attempts << 48; n; n >>= 1)
    end = stpcpy(end, n & 1 ? ".//" : "./");
  snprintf(end, (size_t)(path + sizeof path - end), "%d", fd);
  void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  struct link_map *entry;
  if (library && dlinfo(library, RTLD_DI_LINKMAP, &entry) == 0)
    entry->l_name = (char *)ohbfc_image.name;
  return library;
}

/* Names a resource limit that loading a copy would pass, which would kill the process. */
static const char *limit_in_the_way(void) {
  struct rlimit file_size;
  if (getrlimit(RLIMIT_FSIZE, &file_size) == 0 && file_size.rlim_cur < ohbfc_image.size)
    return "the limit on file size (ulimit -f) is below the library's size";
  void *room = mmap(NULL, RUNTIME_ADDRESS_SPACE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (room == MAP_FAILED) return "too little address space (ulimit -v) is left";
  munmap(room, RUNTIME_ADDRESS_SPACE);
  return ohbfc_shortage();
}

bool ohbfc_load_copy(void) {
  if (!ohbfc_image.size)
    return give_up("no copy to load", "the library's file was unreadable at start");
  const char *limit = limit_in_the_way();
  if (limit) return give_up("no room for a copy", limit);
  int fd = memfd_create("ohbf", MFD_CLOEXEC);
  if (fd < 0) return give_up("memfd_create", strerror(errno));
  if (!ohbfc_write_image(fd)) {
    give_up("copying the library", strerror(errno));
    close(fd);
    return false;
  }
  void *library = open_copy(fd);
  close(fd);
  if (!library) {
    const char *cause = dlerror(), *after_path = strstr(cause, ": ");
    return give_up("dlopen", after_path ? after_path + 2 : cause);
  }
  Dl_info copy;
  if (!dladdr(dlsym(library, "ohbf_version"), &copy)) return give_up("dlsym", "not this library");

  to_live_copy = (uintptr_t)copy.dli_fbase - (uintptr_t)ohbfc_image.base;
  *(uintptr_t *)ohbfc_in_live_copy((uintptr_t)&past_original) = to_live_copy;
  ohbfc_signals = *(const struct ohbfc_signals *)ohbfc_in_live_copy((uintptr_t)&ohbfc_signals);
  ohbfc_watch_for_faults();
  return true;
}

#else

bool ohbfc_load_copy(void) {
  return give_up("no copy to load", "that takes the shared library, on Linux with glibc");
}

#endif
