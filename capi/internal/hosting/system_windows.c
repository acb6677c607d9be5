#include "system.h"

#include <malloc.h>
#include <windows.h>

/* Windows has keys with destructors only for fibers, which may end while their thread goes on. So
 * a key here is an index into an array, and the loader tells of each thread's end. */
enum { MOST_KEYS = 4 };
static void (*destructors[MOST_KEYS])(void *);
static size_t key_count;
static _Thread_local void *pointers[MOST_KEYS];

struct ohbfc_thread_key ohbfc_make_thread_key(void (*at_end)(void *)) {
  if (key_count == MOST_KEYS) return (struct ohbfc_thread_key){.exists = false};
  destructors[key_count] = at_end;
  return (struct ohbfc_thread_key){key_count++, true};
}

void *ohbfc_thread_pointer(struct ohbfc_thread_key key) {
  return key.exists ? pointers[key.id] : NULL;
}

bool ohbfc_set_thread_pointer(struct ohbfc_thread_key key, void *pointer) {
  if (key.exists) pointers[key.id] = pointer;
  return key.exists;
}

static void NTAPI on_thread_event(void *module, DWORD event, void *reserved) {
  (void)module, (void)reserved;
  if (event != DLL_THREAD_DETACH) return;
  for (size_t id = 0; id < key_count; id++) {
    void *pointer = pointers[id];
    pointers[id] = NULL;
    if (pointer) destructors[id](pointer);
  }
}

/* The loader calls what the sections .CRT$XL* list, in the order of their names. B comes before the
 * C runtime's own entry, which may free the thread's variables. */
__attribute__((used, section(".CRT$XLB"))) static const PIMAGE_TLS_CALLBACK thread_event_entry =
    on_thread_event;

void ohbfc_after_fork(void (*in_child)(void)) { (void)in_child; }

void ohbfc_sleep(long microseconds) { Sleep((DWORD)((microseconds + 999) / 1000)); }

void *ohbfc_allocate_for_good(size_t alignment, size_t size) {
  return _aligned_malloc(size, alignment);
}

void ohbfc_stay_loaded(void) {
  HMODULE self;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_PIN | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS,
                     (const wchar_t *)&key_count, &self);
}
