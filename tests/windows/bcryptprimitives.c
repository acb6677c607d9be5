/* Stands in for a DLL of Windows that Wine 8 lacks. No Go program starts without this function. */
#include <windows.h>

#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE *out, SIZE_T len) {
  return RtlGenRandom(out, (ULONG)len);
}
