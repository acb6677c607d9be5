//go:build linux

/* Keeps the bytes of the library's file, and writes them out adapted for a copy. */
#define _GNU_SOURCE
#include "private.h"

/* The part of the thread-local block that copies do not use. */
static size_t unused_start, unused_end;

void ohbfc_leave_out_of_copies(size_t offset, size_t size) {
  unused_start = offset;
  unused_end = offset + size;
}

#if OHBF_LOADS_COPIES

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

struct ohbfc_image ohbfc_image;
static const char *image;

/* The file is mapped now because an upgrade may replace it before any fork. */
void ohbfc_keep_image(void) {
  Dl_info self;
  if (!dladdr(&image, &self)) return;
  ohbfc_image.base = self.dli_fbase;
  ohbfc_image.name = self.dli_fname;
  int fd = open(self.dli_fname, O_RDONLY | O_CLOEXEC);
  if (fd < 0) return;
  struct stat file;
  if (fstat(fd, &file) == 0) {
    image = mmap(NULL, (size_t)file.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
    if (image != MAP_FAILED) ohbfc_image.size = (size_t)file.st_size;
  }
  close(fd);
}

static int write_image(int fd) {
  for (size_t done = 0; done < ohbfc_image.size;) {
    ssize_t n = write(fd, image + done, ohbfc_image.size - done);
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
  const size_t place = (uintptr_t)&ohbfc_settings - (uintptr_t)ohbfc_image.base;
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

bool ohbfc_write_image(int fd) { return write_image(fd) == 0 && adapt_image(fd) == 0; }

#else

void ohbfc_keep_image(void) {}

#endif
