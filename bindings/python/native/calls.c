/* Calls into the library that may be long enough to let other threads run. */
#include "native.h"

/* A batch below both limits keeps the GIL. It is over in microseconds, while getting the GIL back
 * from a busy thread takes milliseconds. */
enum { LARGE_BATCH_KEYS = 256, LARGE_BATCH_BYTES = 32768 };

struct call {
  ohbf_filter *address;
  PyObject *viewed;      /* a reference of the call's own, as another thread may close a view */
  PyThreadState *thread; /* NULL while this thread has the GIL */
};

static struct call begin_call(const struct filter *filter, bool is_long) {
  struct call call = {filter->address, Py_XNewRef(filter->viewed), NULL};
  if (is_long) call.thread = PyEval_SaveThread();
  return call;
}

static void end_call(struct call call) {
  if (call.thread) PyEval_RestoreThread(call.thread);
  Py_XDECREF(call.viewed);
}

ohbf_status call_single_slowly(struct filter *filter, enum operation operation, PyObject *object,
                               bool *answer) {
  struct key key;
  if (filter->reading && catch_up(filter) < 0) return RAISED;
  if (!read_key_in_place(object, &key) && convert_key(object, &key) < 0) return RAISED;
  ohbf_status status;
  if (filter->has_format && key.data) { /* Only a batch can say whether its bytes are text. */
    ohbf_slice slice = {key.data, (size_t)key.size};
    ohbf_keys keys = ohbf_keys_slices(&slice, 1);
    keys.kind |= PyUnicode_Check(object) ? OHBF_KEYS_AS_TEXT : OHBF_KEYS_AS_BINARY;
    status = call_many(filter, operation, &keys, slice.len, answer);
  } else {
    struct call call = begin_call(filter, key.data && key.size >= LONG_KEY);
    status = ask_library(call.address, operation, &key, answer);
    end_call(call);
  }
  Py_XDECREF(key.copy);
  return status;
}

ohbf_status call_many(struct filter *filter, enum operation operation, const ohbf_keys *keys,
                      size_t bytes, bool *answers) {
  struct call call =
      begin_call(filter, keys->count >= LARGE_BATCH_KEYS || bytes >= LARGE_BATCH_BYTES);
  ohbf_status status;
  if (operation == ADD)
    status = library.ohbf_add_many(call.address, keys);
  else if (operation == CONTAINS)
    status = library.ohbf_contains_many(call.address, keys, answers);
  else if (operation == REMOVE)
    status = library.ohbf_remove_many(call.address, keys, answers);
  else
    status = library.ohbf_test_and_add_many(call.address, keys, answers);
  end_call(call);
  return status;
}
