// Package fromc lets capi's Go tests call as C does, through the guard on
// handles. A test file cannot use cgo itself.
package fromc

/*
#cgo CFLAGS: -I${SRCDIR}/../../../include
#include "../handles/handles.h"
#include <ohbf.h>

extern int32_t ohbfgo_free(uintptr_t handle);

static int call_free(uintptr_t f) { return ohbf_free((ohbf_filter *)f); }
static int call_add(uintptr_t f, uint64_t key) { return ohbf_add_u64((ohbf_filter *)f, key); }
static int call_test_and_add(uintptr_t f, uint64_t hash) {
  bool was_present;
  const int status = ohbf_test_and_add_hash((ohbf_filter *)f, &hash, 1, &was_present);
  return status ? status : was_present;
}
static void end_call(struct ohbfc_caller *caller) { ohbfc_end_call(caller, ohbfgo_free); }
*/
import "C"

import "runtime"

// Free is ohbf_free.
func Free[Handle ~uintptr](h Handle) int { return int(C.call_free(C.uintptr_t(h))) }

// AddUint64 is ohbf_add_u64.
func AddUint64[Handle ~uintptr](h Handle, key uint64) int {
	return int(C.call_add(C.uintptr_t(h), C.uint64_t(key)))
}

// TestAndAddHash is ohbf_test_and_add_hash. It returns 0, 1 or an error.
func TestAndAddHash[Handle ~uintptr](h Handle, hash uint64) int {
	return int(C.call_test_and_add(C.uintptr_t(h), C.uint64_t(hash)))
}

// Holding runs call as a wrapper runs its Go function.
func Holding[Handle ~uintptr, Status any](h Handle, call func(Handle) Status) Status {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	caller := C.ohbfc_begin_call()
	defer C.end_call(caller)
	return call(Handle(C.ohbfc_hold(caller, 0, C.uintptr_t(h))))
}
