//go:build linux

/* Keeps the library working in a forked child.
 *
 * A child has none of the Go runtime's threads, and entering that runtime can
 * hang. So its first call loads a fresh copy of this library, with a runtime of
 * its own, and from then on the wrappers call that copy's exports. */
#define _GNU_SOURCE
#include "holding.h"
#include "private.h"
#include "system.h"

#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

const struct ohbfc_exports *_Atomic ohbfc_live_exports;

/* A copy has the layout of the original, so its variables all lie at one distance from those. */
static uintptr_t past_original; /* in a copy, that distance */
static uintptr_t to_live_copy;  /* in the original, that of the copy whose runtime is alive */
static bool runtime_is_dead;

bool ohbfc_is_copy(void) { return ohbfc_settings.is_copy; }

void *ohbfc_in_original(void *variable) { return (void *)((uintptr_t)variable - past_original); }

static void *in_live_copy(const void *variable) {
  return (void *)((uintptr_t)variable + to_live_copy);
}

/* The part of the thread-local block that copies do not use. */
static size_t unused_start, unused_end;

void ohbfc_leave_out_of_copies(size_t offset, size_t size) {
  unused_start = offset;
  unused_end = offset + size;
}

static pthread_mutex_t restart_lock = PTHREAD_MUTEX_INITIALIZER;

/* A fork waits for a restart in another thread, which would leave the child half a dlopen. */
static void before_fork(void) { pthread_mutex_lock(&restart_lock); }

static void in_parent(void) { pthread_mutex_unlock(&restart_lock); }

/* A signal must not enter the dead runtime any more than a call may. */
static void in_child(void) {
  ohbfc_live_exports = NULL;
  runtime_is_dead = true;
  ohbfc_return_signals();
  pthread_mutex_unlock(&restart_lock);
}

static bool give_up(const char *reason, const char *detail) {
  char message[512];
  snprintf(message, sizeof message, "ohbf: cannot run in a forked child: %s: %s", reason, detail);
  ohbfc_set_error(message, 0);
  return false;
}

#if defined(__GLIBC__) && !defined(OHBF_STATIC)

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

/* What a new runtime reserves as it starts, with some to spare. */
#define RUNTIME_ADDRESS_SPACE ((size_t)(sizeof(size_t) == 8 ? 1600 : 600) << 20)

static const char *image, *own_base, *own_name;
static size_t image_size;

/* The file is mapped now because an upgrade may replace it before any fork. */
static void keep_image(void) {
  Dl_info self;
  if (!dladdr(&image, &self)) return;
  own_base = self.dli_fbase;
  own_name = self.dli_fname;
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
  if (library && dlinfo(library, RTLD_DI_LINKMAP, &entry) == 0) entry->l_name = (char *)own_name;
  return library;
}

static int write_image(int fd) {
  for (size_t done = 0; done < image_size;) {
    ssize_t n = write(fd, image + done, image_size - done);
    if (n < 0 && errno != EINTR) return -1;
    if (n > 0) done += (size_t)n;
  }
  return 0;
}

/* Changes the image that fd holds: it gets this library's settings, and its thread-local block
 * loses the unused part. */
static int adapt_image(int fd) {
  struct ohbfc_settings settings = ohbfc_settings;
  settings.is_copy = true;
  const size_t place = (uintptr_t)&ohbfc_settings - (uintptr_t)own_base;
  const ElfW(Ehdr) *file = (const void *)image;
  const ElfW(Phdr) *segments = (const void *)(image + file->e_phoff);
  for (size_t i = 0; i < file->e_phnum; i++) {
    ElfW(Phdr) segment = segments[i];
    if (segment.p_type == PT_LOAD && place - segment.p_vaddr < segment.p_filesz &&
        pwrite(fd, &settings, sizeof settings, segment.p_offset + place - segment.p_vaddr) < 0)
      return -1;
    if (segment.p_type != PT_TLS || segment.p_memsz != unused_end) continue;
    if (segment.p_filesz > unused_start) continue; /* the loader would copy more than fits */
    segment.p_memsz = unused_start;
    if (pwrite(fd, &segment, sizeof segment, (const char *)&segments[i] - image) < 0) return -1;
  }
  return 0;
}

/* Names a resource limit that loading a copy would pass, which would kill the process. */
static const char *limit_in_the_way(void) {
  struct rlimit file_size;
  if (getrlimit(RLIMIT_FSIZE, &file_size) == 0 && file_size.rlim_cur < image_size)
    return "the limit on file size (ulimit -f) is below the library's size";
  void *room = mmap(NULL, RUNTIME_ADDRESS_SPACE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (room == MAP_FAILED) return "too little address space (ulimit -v) is left";
  munmap(room, RUNTIME_ADDRESS_SPACE);
  return ohbfc_shortage();
}

static bool load_copy(void) {
  if (!image) return give_up("no copy to load", "the library's file was unreadable at start");
  const char *limit = limit_in_the_way();
  if (limit) return give_up("no room for a copy", limit);
  int fd = memfd_create("ohbf", MFD_CLOEXEC);
  if (fd < 0) return give_up("memfd_create", strerror(errno));
  if (write_image(fd) != 0 || adapt_image(fd) != 0) {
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

  to_live_copy = (uintptr_t)copy.dli_fbase - (uintptr_t)own_base;
  *(uintptr_t *)in_live_copy(&past_original) = to_live_copy;
  ohbfc_signals = *(const struct ohbfc_signals *)in_live_copy(&ohbfc_signals);
  ohbfc_watch_for_faults();
  return true;
}

#else

static void keep_image(void) {}

static bool load_copy(void) {
  return give_up("no copy to load", "that takes the shared library, on Linux with glibc");
}

#endif

/* The runtime adopts a thread at its first call. Threads that arrive together spin on one lock of
 * its own, and starve the thread that holds it. So they take turns here, where they sleep. */
static struct ohbfc_thread_key adopted;
void ohbfgo_greet(void);

bool ohbfc_knows_this_thread(void) { return !adopted.exists || ohbfc_thread_pointer(adopted); }

static void have_this_thread_adopted(void) {
  OHBF_HOLD_SIGNALS(OHBF_HOLD_ALL);
  ((void (*)(void))((uintptr_t)ohbfgo_greet + to_live_copy))();
  ohbfc_set_thread_pointer(adopted, &adopted);
}

static char why_never_started[160];

void ohbfc_do_without_runtime(const char *shortage) {
  snprintf(why_never_started, sizeof why_never_started, "ohbf: could not start: %s", shortage);
}

const struct ohbfc_exports *ohbfc_restart(const struct ohbfc_exports *own) {
  if (*why_never_started) {
    ohbfc_set_error(why_never_started, 0);
    return NULL;
  }
  pthread_mutex_lock(&restart_lock);
  if (runtime_is_dead) runtime_is_dead = !load_copy();
  if (!runtime_is_dead) {
    have_this_thread_adopted();
    ohbfc_live_exports = in_live_copy(own);
  }
  const struct ohbfc_exports *exports = ohbfc_live_exports;
  pthread_mutex_unlock(&restart_lock);
  return exports;
}

void ohbfc_prepare_for_forks(void) {
  keep_image();
  adopted = ohbfc_make_thread_key(NULL);
  pthread_atfork(before_fork, in_parent, in_child);
}
