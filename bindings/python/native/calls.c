/* Calls into the library that may have to wait for the lock, or let other threads run. */
#include "native.h"

/* A batch below both limits keeps the GIL. It is over in microseconds, while getting the GIL back
 * from a busy thread takes milliseconds. */
enum { LARGE_BATCH_KEYS = 256, LARGE_BATCH_BYTES = 32768 };

/* What begin_call did, for end_call to undo. */
struct call {
  bool locked;
  PyThreadState *thread; /* NULL while this thread has the GIL */
  PyObject *viewed;      /* a reference of the call's own, as another thread may close a view */
};

static int begin_call(struct handle *handle, enum operation operation, bool is_long,
                      struct call *call) {
  call->locked =
      is_long ? operation != CONTAINS && !handle->concurrent : !need_not_wait(handle, operation);
  if (call->locked && lock_acquire(&handle->lock) < 0) return -1;
  call->viewed = Py_XNewRef(handle->viewed);
  call->thread = is_long ? PyEval_SaveThread() : NULL;
  return 0;
}

static void end_call(struct handle *handle, struct call call) {
  if (call.thread) PyEval_RestoreThread(call.thread);
  if (call.locked) lock_release(&handle->lock);
  Py_XDECREF(call.viewed);
}

int raise_single(struct handle *handle, enum operation operation, ohbf_status status,
                 bool present) {
  raise_status(handle, status);
  if (status == OHBF_ERR_CANNOT_GROW)
    keep_answers_in_exception(operation, &(struct answers){.data = &present, .count = 1});
  return -1;
}

int call_single_slowly(struct handle *handle, enum operation operation, PyObject *object) {
  struct key key;
  if (!read_key_in_place(object, &key) && convert_key(handle, object, &key) < 0) return -1;
  struct call call;
  int answer = begin_call(handle, operation, key.data && key.size >= LONG_KEY, &call);
  if (answer == 0) {
    bool present = false;
    answer = ask_library(handle, operation, &key, &present);
    end_call(handle, call);
    if (answer < 0) answer = raise_single(handle, operation, answer, present);
  }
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
  else if (operation == REMOVE)
    status = library->ohbf_remove_many(handle->filter, keys, answers);
  else
    status = library->ohbf_test_and_add_many(handle->filter, keys, answers);
  end_call(handle, call);
  if (status < 0) raise_status(handle, status);
  return status;
}
