/* Loads the library while running, as Python does, and then tries to unload it. */
#include <stdio.h>
#include <windows.h>

static int fail(const char *what) {
  fprintf(stderr, "unload: %s\n", what);
  return 1;
}

int main(void) {
  const HMODULE library = LoadLibraryA("ohbf.dll");
  if (!library) return fail("the library does not load");
  const char *(*kernel)(void) =
      (const char *(*)(void))(void (*)(void))GetProcAddress(library, "ohbf_kernel");
  if (!kernel || !*kernel()) return fail("the library does not answer");
  FreeLibrary(library);
  if (GetModuleHandleA("ohbf.dll") != library) return fail("the runtime's threads lost their code");
  printf("unload (%s): passed\n", kernel());
}
