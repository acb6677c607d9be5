/* Handles, and the guard that keeps a filter alive while calls are using it.
 *
 * A handle is a generation above the index of a slot. Slots lie in C's memory, so they
 * outlive the Go runtime in the child of a fork. table.go fills and reuses them.
 *
 * The guard costs a call no atomic instruction. The call writes its handle in its thread's record,
 * and then checks that the slot is live. A free clears the slot, makes every thread's writes
 * visible, and then reads the records. So either the call sees the free, or the free sees the
 * call. */
#ifndef OHBF_HANDLES_H
#define OHBF_HANDLES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define OHBF_PAGE_SLOTS 1024
#define OHBF_SLOT_PAGES 4096
#define OHBF_KEY_LOCKS 4096

/* These three repeat what package blocked says of the direct kernels; table.go checks that. */
#define OHBF_KERNELS 9
#define OHBF_MAX_KERNEL_SIZE 8192
#define OHBF_DECLINED 2

/* What a slot's filter needs of the system's clock, to look a key up. */
enum { OHBF_ROUGH_TIME = 1, OHBF_EXACT_TIME };

/* Go is given this in place of a handle that is not live. No filter has it. */
#define OHBF_STALE_HANDLE 1

/* Threads share the fields that hold a handle, and use the __atomic built-ins on them. Go cannot
 * read a struct with _Atomic fields. */
struct ohbfc_slot {
  uintptr_t live;             /* the handle until it is freed, and then 0 */
  uint64_t direct[11];        /* Go's blocked.Direct, which the direct kernels read */
  bool has_kernels, compiled; /* which of the two ways its calls can be direct */
  uint8_t time;               /* what the filter needs of the system's clock, or 0 */
  uintptr_t unreleased;       /* the handle until the last call has left, and then 0 */

  /* The address of the turn that the filter's writers take, or 0 if that is in a shared file. */
  uintptr_t turn;
  /* The address of Go's filter, or 0 in an unused slot. In the child of a fork it lies in the
   * parent's heap, where a new runtime can still read it. */
  uintptr_t filter;
  uintptr_t generation; /* of the latest handle */
};

/* Go's direct.Call, which says what each field is. */
struct ohbfc_call {
  uintptr_t stack, subject, size, answer;
  uint64_t key;
  uintptr_t len;
  uint64_t time;
  uintptr_t held[2];
  uint8_t input, operation, result;
  uint64_t room[6 + 8 + 64];
};

struct ohbfc_table {
  struct ohbfc_slot *pages[OHBF_SLOT_PAGES];
  uint32_t key_locks[OHBF_KEY_LOCKS];       /* Go's keylock.Table */
  uintptr_t kernels[OHBF_KERNELS], abandon; /* Go's blocked.Entries; set before the first page */
  uintptr_t trampoline, resume;             /* Go's direct.Entries, or 0; the same */
};

/* A thread's record of the handles that it is using. */
struct ohbfc_caller;

/* The Go function that releases a freed filter. */
typedef int32_t (*ohbfc_release_fn)(uintptr_t handle);

#pragma GCC visibility push(hidden)

/* The table that the original library and all its copies share. */
struct ohbfc_table *ohbfc_shared_table(void);

/* Begins a call. Returns NULL, with a message for the thread, if there is no memory. */
struct ohbfc_caller *ohbfc_begin_call(void);

/* Keeps a filter alive until the call ends, as its first (0) or second (1) filter. Returns the
 * handle to give to Go: the same one, or OHBF_STALE_HANDLE. */
uintptr_t ohbfc_hold(struct ohbfc_caller *caller, int which, uintptr_t handle);

/* Keeps every filter alive until the call ends, for a call that takes a list of them. Go checks
 * that each is live. A free waits for such a call, so it must be brief and must not call back. */
void ohbfc_hold_all(struct ohbfc_caller *caller);

/* Ends a call, and releases any filter that was freed meanwhile and has no other call. */
void ohbfc_end_call(struct ohbfc_caller *caller, ohbfc_release_fn release);

/* Ends a handle at once, and returns a status. The memory goes when the last call leaves, so this
 * does not wait for a call that has entered Go, even one further up its own stack. */
int ohbfc_free(uintptr_t handle, ohbfc_release_fn release);

#pragma GCC visibility pop

#endif
