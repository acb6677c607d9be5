/* A host lives on after it closes a plugin that has the static library in it.
 *
 * usage: host PLUGIN */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static void require(bool holds, const char *what) {
  if (holds) return;
  fprintf(stderr, "the plugin's host: %s\n", what);
  exit(1);
}

static void *use_and_close(void *path) {
  void *plugin = dlopen(path, RTLD_NOW);
  require(plugin, dlerror());
  bool (*use_a_filter)(void);
  *(void **)&use_a_filter = dlsym(plugin, "use_a_filter");
  require(use_a_filter && use_a_filter(), "the filter does not work");
  require(dlclose(plugin) == 0, "dlclose failed");
  return NULL;
}

int main(int argc, char **argv) {
  for (int i = 0; i < 3; i++) {
    pthread_t thread; /* its end runs the library's code, and so does the signal */
    require(!pthread_create(&thread, NULL, use_and_close, argv[argc - 1]), "no thread");
    require(!pthread_join(thread, NULL) && !raise(SIGURG), "no signal");
  }
  require(dlopen(argv[argc - 1], RTLD_NOW | RTLD_NOLOAD), "the plugin was unloaded");
  return 0;
}
