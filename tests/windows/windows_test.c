/* What differs on Windows, and what it lacks. */
#include "kinds.h"

#include <windows.h>

TEST(windows_cannot_share_a_file) {
  ohbf_filter *f = new_filter(100, 0.01, NULL), *shared;
  FAILS(ohbf_share(f, "live", &shared), OHBF_ERR_UNSUPPORTED, "need Linux");
  CHECK(!shared && access("live", F_OK) != 0);
  OK(ohbf_save(f, "saved"));
  FAILS(ohbf_open("saved", OPTIONS(.flags = OHBF_SHARED), &shared), OHBF_ERR_UNSUPPORTED, "Linux");
}

TEST(windows_memory_that_is_refused_is_an_error) {
  ohbf_filter *f;
  FAILS(ohbf_new(1000000000000, 0.01, NULL, &f), OHBF_ERR_OUT_OF_MEMORY, "out of memory");
  CHECK(ohbf_last_errno() == ENOMEM);
  OK(ohbf_add(new_filter(100, 0.01, NULL), "alive", 5));
}

TEST(windows_memory_of_a_large_filter_goes_back_at_once) {
  const long before = status_bytes("VmSize");
  ohbf_filter *f = new_filter(100000000, 0.01, BLOCKED);
  CHECK(status_bytes("VmSize") - before > 100 << 20);
  OK(ohbf_free(f));
  CHECK(status_bytes("VmSize") - before < 50 << 20);
}

TEST(windows_paths_are_utf8) {
  ohbf_filter *f = new_filter(100, 0.01, NULL), *loaded;
  OK(ohbf_save(f, "Füße 鍵 🔑"));
  CHECK(GetFileAttributesW(L"Füße 鍵 🔑") != INVALID_FILE_ATTRIBUTES);
  CHECK(!ohbf_load(".\\Füße 鍵 🔑", NULL, &loaded) && equal(loaded, f));
  FAILS(ohbf_load("鍵", NULL, &loaded), OHBF_ERR_IO, "鍵");
}

static HANDLE hold_open(const char *path, DWORD sharing) {
  const HANDLE file = CreateFileA(path, GENERIC_READ, sharing, NULL, OPEN_EXISTING, 0, NULL);
  CHECK(file != INVALID_HANDLE_VALUE);
  return file;
}

#define FAILS_WITH(number, call) CHECK((call) == OHBF_ERR_IO && ohbf_last_errno() == (number))

TEST(windows_errors_have_the_numbers_of_c) {
  ohbf_filter *f = new_filter(100, 0.01, NULL), *loaded;
  FAILS_WITH(ENOENT, ohbf_load("missing", NULL, &loaded));
  FAILS_WITH(ENOENT, ohbf_save(f, "missing/filter"));
  FAILS_WITH(EINVAL, ohbf_load("a|b", NULL, &loaded));
  OK(ohbf_save(f, "filter"));
  hold_open("filter", 0);
  FAILS_WITH(EACCES, ohbf_load("filter", NULL, &loaded));
}

static ptrdiff_t write_to_a_full_disk(void *context, const void *data, size_t len) {
  (void)context, (void)data, (void)len;
  errno = ENOSPC;
  return -1;
}

TEST(windows_errors_of_callbacks_have_the_words_of_c) {
  FAILS_WITH(ENOSPC, ohbf_save_stream(new_filter(100, 0.01, NULL), write_to_a_full_disk, NULL));
  CHECK(strstr(ohbf_last_error(), strerror(ENOSPC)));
}

TEST(windows_opened_filter_is_a_copy) {
  ohbf_filter *f = new_filter(1000000, 0.01, BLOCKED), *opened;
  add_range(f, 0, 1000);
  CHECK(!ohbf_save(f, "filter") && !ohbf_open("filter", NULL, &opened));
  CHECK(!truncate("filter", 0) && !remove("filter") && equal(opened, f));
}

TEST(windows_bad_pointers_are_errors) {
  ohbf_filter *f = new_filter(100, 0.01, BLOCKED);
  void *forbidden = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  for (int i = 0; i < 3; i++) {
    FAILS(ohbf_add(f, forbidden, 100), OHBF_ERR_INTERNAL, "bad pointer");
    FAILS(ohbf_len(f, forbidden), OHBF_ERR_INTERNAL, "bad pointer");
    CHECK(!ohbf_add(f, "bob", 3) && ohbf_contains(f, "bob", 3) == 1);
  }
}

static LONG WINAPI allow_the_page(EXCEPTION_POINTERS *fault) {
  OK(mprotect((void *)fault->ExceptionRecord->ExceptionInformation[1], 1, PROT_WRITE));
  return EXCEPTION_CONTINUE_EXECUTION;
}

TEST(windows_host_handles_its_own_faults) {
  force_collections();
  CHECK(AddVectoredExceptionHandler(0, allow_the_page));
  volatile char *page = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  *page = 7;
  CHECK(*page == 7);
}

static ohbf_filter *early;

__attribute__((constructor)) static void before_main(void) { ohbf_new(10, 0.1, NULL, &early); }

TEST(windows_host_may_call_from_a_constructor) { OK(ohbf_add(early, "a", 1)); }

static void *fail_once(void *f) {
  INVALID(ohbf_add(f, NULL, 1), "NULL");
  return NULL;
}

static size_t heap_blocks(void) {
  size_t count = 0;
  for (_HEAPINFO block = {0}; _heapwalk(&block) == _HEAPOK;) count += block._useflag == _USEDENTRY;
  return count;
}

TEST(windows_memory_of_ended_threads_is_reused) {
  OK(pthread_join(start_thread(fail_once, early), NULL));
  const size_t before = heap_blocks();
  for (int i = 0; i < 200; i++) OK(pthread_join(start_thread(fail_once, early), NULL));
  CHECK(before > 0 && heap_blocks() < before + 100);
}
