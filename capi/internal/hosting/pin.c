//go:build unix

/* Keeps dlclose from unloading the library.
 *
 * On Linux the linker marks the shared library so. The static one becomes part of someone else's
 * plugin, which has no such mark. musl never unloads anything. */
#define _GNU_SOURCE
#define _DARWIN_C_SOURCE
#include "system.h"

#include <dlfcn.h>

#define PIN (RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE)

#if defined(__GLIBC__) && defined(OHBF_STATIC)

#include <link.h>

/* Before glibc 2.34 these are in libdl, which only a host that loads plugins need have. dlopen is
 * looked up because naming it has the linker warn about every static program. */
#pragma weak dladdr1
#pragma weak dlsym

void ohbfc_stay_loaded(void) {
  static const char here;
  Dl_info unused;
  struct link_map *object;
  if (!dladdr1 || !dlsym || !dladdr1(&here, &unused, (void **)&object, RTLD_DL_LINKMAP)) return;
  if (!*object->l_name) return; /* it is the program itself */
  void *(*reopen)(const char *, int) = dlsym(RTLD_DEFAULT, "dlopen");
  if (reopen) reopen(object->l_name, PIN);
}

#elif defined(__APPLE__)

void ohbfc_stay_loaded(void) {
  static const char here = 0;
  Dl_info object;
  if (dladdr(&here, &object)) dlopen(object.dli_fname, PIN);
}

#else

void ohbfc_stay_loaded(void) {}

#endif
