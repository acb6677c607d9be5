/* The parts of the C tests' harness that differ on Windows. */
#include "runner.h"
#include "support.h"

#include <windows.h>

#include <bcrypt.h>

static DWORD protection(int access) {
  return access & PROT_WRITE ? PAGE_READWRITE : access ? PAGE_READONLY : PAGE_NOACCESS;
}

void *mmap(void *address, size_t len, int access, int flags, int fd, long offset) {
  CHECK(flags == (MAP_PRIVATE | MAP_ANONYMOUS) && fd == -1 && offset == 0);
  return VirtualAlloc(address, len, MEM_RESERVE | MEM_COMMIT, protection(access));
}

int mprotect(void *address, size_t len, int access) {
  return VirtualProtect(address, len, protection(access), &(DWORD){0}) ? 0 : -1;
}

long status_bytes(const char *field) {
  CHECK(strcmp(field, "VmSize") == 0);
  size_t committed = 0;
  MEMORY_BASIC_INFORMATION region;
  for (uintptr_t at = 0; VirtualQuery((void *)at, &region, sizeof region); at += region.RegionSize)
    if (region.State == MEM_COMMIT) committed += region.RegionSize;
  CHECK(committed <= LONG_MAX);
  return (long)committed;
}

bool has_sha256(const void *data, size_t len, const char *hex) {
  BCRYPT_ALG_HANDLE sha256;
  unsigned char digest[32];
  char found[2 * sizeof digest + 1];
  OK(BCryptOpenAlgorithmProvider(&sha256, BCRYPT_SHA256_ALGORITHM, NULL, 0));
  OK(BCryptHash(sha256, NULL, 0, (void *)data, (ULONG)len, digest, sizeof digest));
  OK(BCryptCloseAlgorithmProvider(sha256, 0));
  for (size_t i = 0; i < sizeof digest; i++) sprintf(found + 2 * i, "%02x", digest[i]);
  return strcmp(found, hex) == 0;
}

/* Removes the current folder's files and empty folders. */
static void remove_entries(void) {
  WIN32_FIND_DATAW entry;
  const HANDLE entries = FindFirstFileW(L"*", &entry);
  do {
    if (wcscmp(entry.cFileName, L".") == 0 || wcscmp(entry.cFileName, L"..") == 0) continue;
    SetFileAttributesW(entry.cFileName, FILE_ATTRIBUTE_NORMAL);
    if (!DeleteFileW(entry.cFileName)) RemoveDirectoryW(entry.cFileName);
  } while (FindNextFileW(entries, &entry));
  FindClose(entries);
}

bool passes(const char *name) {
  wchar_t program[MAX_PATH], scratch[MAX_PATH], command[256];
  CHECK(GetModuleFileNameW(NULL, program, MAX_PATH) && GetTempPathW(MAX_PATH - 32, scratch));
  swprintf(scratch + wcslen(scratch), 32, L"ohbf-test-%lu", GetCurrentProcessId());
  CreateDirectoryW(scratch, NULL);
  swprintf(command, COUNT(command), L"test --run %hs .", name);
  PROCESS_INFORMATION child;
  CHECK(CreateProcessW(program, command, NULL, NULL, TRUE, 0, NULL, scratch,
                       &(STARTUPINFOW){.cb = sizeof(STARTUPINFOW)}, &child));
  if (WaitForSingleObject(child.hProcess, 1000 * patience()) != WAIT_OBJECT_0)
    TerminateProcess(child.hProcess, WAIT_TIMEOUT);
  DWORD status;
  CHECK(GetExitCodeProcess(child.hProcess, &status));
  CHECK(CloseHandle(child.hThread) && CloseHandle(child.hProcess));
  CHECK(SetCurrentDirectoryW(scratch));
  remove_entries();
  CHECK(SetCurrentDirectoryW(L".."));
  RemoveDirectoryW(scratch);
  if (status != 0) fprintf(stderr, "FAIL %s, with status %#lx\n", name, status);
  return status == 0;
}
