/* Calls into the library that may have to wait for the lock, or let other threads run. */
#include "native.h"

/* A batch below both limits keeps the GIL. It is over in microseconds, while getting the GIL back
 * from a busy thread takes milliseconds. */
enum { LARGE_BATCH_KEYS = 256, LARGE_BATCH_BYTES = 32768 };

/* What begin_call did, for end_call to undo. */
struct call {
  bool locked;
  PyThreadState *thread; /* NULL while this thread has the GIL */
};

static int begin_call(struct handle *handle, enum operation operation, bool is_long,
                      struct call *call) {
  call->locked =
      is_long ? operation != CONTAINS && !handle->concurrent : !need_not_wait(handle, operation);
  if (call->locked && lock_acquire(&handle->lock) < 0) return -1;
  call->thread = is_long ? PyEval_SaveThread() : NULL;
  return 0;
}

/* Returns the library's result, or raises it if it is an error. */
static int end_call(struct handle *handle, struct call call, int result) {
  if (call.thread) PyEval_RestoreThread(call.thread);
  if (call.locked) lock_release(&handle->lock);
  return result < 0 ? raise_status(handle, result) : result;
}

int call_single_slowly(struct handle *handle, enum operation operation, PyObject *object) {
  struct key key;
  if (!read_key_in_place(object, &key) && convert_key(handle, object, &key) < 0) return -1;
  struct call call;
  int answer = begin_call(handle, operation, key.data && key.size >= LONG_KEY, &call);
  if (answer == 0) answer = end_call(handle, call, ask_library(handle, operation, &key));
  Py_XDECREF(key.copy);
  return answer;
}

int call_batch(struct handle *handle, enum operation operation, const ohbf_keys *keys, size_t bytes,
               bool *answers) {
  const struct library *library = handle->library;
  bool is_long = keys->count >= LARGE_BATCH_KEYS || bytes >= LARGE_BATCH_BYTES;
  struct call call;
  if (begin_call(handle, operation, is_long, &call) < 0) return -1;
  ohbf_status status;
  if (operation == ADD)
    status = library->ohbf_add_many(handle->filter, keys);
  else if (operation == CONTAINS)
    status = library->ohbf_contains_many(handle->filter, keys, answers);
  else
    status = library->ohbf_test_and_add_many(handle->filter, keys, answers);
  return end_call(handle, call, status);
}
