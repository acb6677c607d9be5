/* Keeps the library working in a forked child.
 *
 * A child has none of the Go runtime's threads, and entering that runtime can
 * hang. So its first call loads a fresh copy of this library, with a runtime of
 * its own, and from then on the wrappers call that copy's exports. */
#define _GNU_SOURCE
#include "process.h"

#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

const struct ohbfc_exports *_Atomic ohbfc_live_exports = &ohbfc_own_exports;

static pthread_mutex_t restart_lock = PTHREAD_MUTEX_INITIALIZER;

static void forget_runtime(void) {
  ohbfc_live_exports = NULL;
  pthread_mutex_init(&restart_lock, NULL);
}

static const struct ohbfc_exports *give_up(const char *reason, const char *detail) {
  char message[512];
  snprintf(message, sizeof message, "ohbf: cannot run in a forked child: %s: %s", reason, detail);
  ohbfc_set_error(message, 0);
  return NULL;
}

#if defined(__linux__) && defined(__GLIBC__) && !defined(OHBF_STATIC)

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *image, *own_base;
static size_t image_size;

/* The file is mapped now because an upgrade may replace it before any fork. */
static void keep_image(void) {
  Dl_info self;
  if (!dladdr(&image, &self)) return;
  own_base = self.dli_fbase;
  int fd = open(self.dli_fname, O_RDONLY | O_CLOEXEC);
  if (fd < 0) return;
  struct stat file;
  if (fstat(fd, &file) == 0) {
    image_size = (size_t)file.st_size;
    void *mapped = mmap(NULL, image_size, PROT_READ, MAP_PRIVATE, fd, 0);
    image = mapped == MAP_FAILED ? NULL : mapped;
  }
  close(fd);
}

/* dlopen hands back any library already loaded under the same name, so a number
 * unique to this library and attempt is spelled into the path, in binary. */
static void *open_copy(int fd) {
  static uint64_t attempts;
  char path[256], *end = stpcpy(path, "/proc/self/fd/");
  for (uint64_t n = (uintptr_t)&attempts ^ ++attempts << 48; n; n >>= 1)
    end = stpcpy(end, n & 1 ? ".//" : "./");
  snprintf(end, (size_t)(path + sizeof path - end), "%d", fd);
  return dlopen(path, RTLD_NOW | RTLD_LOCAL);
}

static int write_image(int fd) {
  for (size_t done = 0; done < image_size;) {
    ssize_t n = write(fd, image + done, image_size - done);
    if (n < 0 && errno != EINTR) return -1;
    if (n > 0) done += (size_t)n;
  }
  return 0;
}

static const struct ohbfc_exports *load_copy(void) {
  if (!image) return give_up("no copy to load", "the library's file was unreadable at start");
  int fd = memfd_create("ohbf", MFD_CLOEXEC);
  if (fd < 0) return give_up("memfd_create", strerror(errno));
  if (write_image(fd) != 0) {
    give_up("copying the library", strerror(errno));
    close(fd);
    return NULL;
  }
  void *library = open_copy(fd);
  close(fd);
  if (!library) return give_up("dlopen", dlerror());
  Dl_info copy;
  if (!dladdr(dlsym(library, "ohbf_version"), &copy)) return give_up("dlsym", "not this library");

  /* The copy has the same layout, so its private symbols lie at the same offsets. */
  uintptr_t shift = (uintptr_t)copy.dli_fbase - (uintptr_t)own_base;
  *(struct ohbfc_process **)((uintptr_t)&ohbfc_process + shift) = ohbfc_process;
  return (const struct ohbfc_exports *)((uintptr_t)&ohbfc_own_exports + shift);
}

#else

static void keep_image(void) {}

static const struct ohbfc_exports *load_copy(void) {
  return give_up("no copy to load", "that takes the shared library, on Linux with glibc");
}

#endif

const struct ohbfc_exports *ohbfc_restart(void) {
  pthread_mutex_lock(&restart_lock);
  if (!ohbfc_live_exports) ohbfc_live_exports = load_copy();
  const struct ohbfc_exports *exports = ohbfc_live_exports;
  pthread_mutex_unlock(&restart_lock);
  return exports;
}

__attribute__((constructor)) static void prepare_for_forks(void) {
  keep_image();
  pthread_atfork(NULL, NULL, forget_runtime);
}
