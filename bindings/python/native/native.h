/* ohbf._native takes over the calls for which ctypes would cost more than the library's own work:
 * single keys, and batches of Python objects. It turns objects into keys and answers into objects,
 * and knows nothing of how a filter works. It is not linked to the library: it is given the
 * addresses of the functions in the copy that ctypes loaded.
 *
 * The GIL guards every field of the structs here. Unless its comment says otherwise, a function
 * that fails sets a Python exception and returns -1 or NULL. */
#ifndef OHBF_NATIVE_H
#define OHBF_NATIVE_H

#define Py_LIMITED_API 0x030A0000 /* hatch_build.py names the same version in the wheel's tag. */
#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <structmember.h>

#include "ohbf.h"

/* The numbers are those of OPERATIONS in _batch.py. */
enum operation { ADD, CONTAINS, TEST_AND_ADD, REMOVE };

/* ---- lock.c ---- */

/* A reentrant lock that lets a plain filter's writers in one at a time. All zeros is unlocked. */
struct lock {
  unsigned long owner;      /* the thread that holds it, if depth is not 0 */
  unsigned long generation; /* how many forks had led to the process that last used it */
  unsigned depth, waiters;
  PyThread_type_lock gate; /* where waiters sleep; the first one makes it */
  bool gate_is_open;
};

int lock_init_module(void);
int lock_acquire(struct lock *lock);
void lock_release(struct lock *lock);
void lock_destroy(struct lock *lock);

/* ---- handle.c ---- */

#define LIBRARY_FUNCTIONS(X)                                                                       \
  X(ohbf_add)                                                                                      \
  X(ohbf_contains)                                                                                 \
  X(ohbf_test_and_add)                                                                             \
  X(ohbf_remove)                                                                                   \
  X(ohbf_add_u64)                                                                                  \
  X(ohbf_contains_u64)                                                                             \
  X(ohbf_test_and_add_u64)                                                                         \
  X(ohbf_remove_u64)                                                                               \
  X(ohbf_add_many)                                                                                 \
  X(ohbf_contains_many)                                                                            \
  X(ohbf_test_and_add_many)                                                                        \
  X(ohbf_remove_many)

struct library {
#define DECLARE(name) __typeof__(name) *name;
  LIBRARY_FUNCTIONS(DECLARE)
#undef DECLARE
};

/* The base of Handle in _handle.py, which makes and frees the filter. */
struct handle {
  PyObject ob_base;
  ohbf_filter *filter; /* NULL if every call is left to Python, as it is with a hash_fn */
  const struct library *library;
  struct lock lock;
  bool concurrent, closed;
  uint32_t few_keys;                /* up to this many keys are quicker singly than as a batch */
  uint32_t chunk_keys, chunk_bytes; /* a chunk ends when it reaches either */
  PyObject *library_owner;          /* the capsule that library lies in */
  PyObject *viewed;                 /* what keeps a view's memory in place, until it is closed */
};

extern PyTypeObject *handle_type;

int handle_init_module(PyObject *module);

/* Returns a capsule that holds a struct library. address_of is a Python function that gives the
 * address for a function's name. */
PyObject *find_functions(PyObject *module, PyObject *address_of);

/* Raises the exception for the status that this thread's last call to the library returned. */
int raise_status(struct handle *handle, ohbf_status status);

/* Whether a call that keeps the GIL may go ahead without the lock. Nobody can take the lock
 * during such a call, so it is enough that nobody holds it now. */
static inline bool need_not_wait(const struct handle *handle, enum operation operation) {
  return operation == CONTAINS || handle->lock.depth == 0;
}

/* ---- keys.c ---- */

/* A key is either bytes, which last as long as the object that they were read from, or an integer.
 * If the object had to be converted, the bytes lie in copy, which the caller releases. */
struct key {
  const char *data; /* NULL for an integer */
  Py_ssize_t size;
  uint64_t integer;
  PyObject *copy;
};

extern PyCFunction str_isascii;

int keys_init_module(void);

/* Reads any object that read_key_in_place declined. This may run Python code. */
int convert_key(struct handle *handle, PyObject *object, struct key *key);

/* Whether convert_key, if it succeeds on the object, has run no Python code. */
static inline bool converts_in_c(PyObject *object) {
  return PyUnicode_CheckExact(object) || (PyLong_CheckExact(object) && sizeof(long) == 8);
}

/* Reads an ASCII str, a bytes or a signed 64-bit int, or returns false. It never fails. */
static inline bool read_key_in_place(PyObject *object, struct key *key) {
  key->copy = NULL;
  if (PyUnicode_CheckExact(object)) {
    /* ASCII is its own UTF-8. Any other str would keep the UTF-8 for the rest of its life. */
    PyObject *is_ascii = str_isascii(object, NULL);
    Py_XDECREF(is_ascii);
    if (is_ascii != Py_True) return false;
    key->data = PyUnicode_AsUTF8AndSize(object, &key->size);
    return true;
  }
  if (PyLong_CheckExact(object)) {
    int overflow;
    key->data = NULL;
    key->integer = (uint64_t)PyLong_AsLongLongAndOverflow(object, &overflow);
    return !overflow;
  }
  return PyBytes_CheckExact(object) &&
         PyBytes_AsStringAndSize(object, (char **)&key->data, &key->size) == 0;
}

/* ---- calls.c ---- */

/* A key of this many bytes takes long enough to hash that other threads should run meanwhile. */
enum { LONG_KEY = 4096 };

/* Applies the operation to a batch whose keys have so many bytes in all. It takes the lock and
 * releases the GIL where that is called for. If it fails, it returns a negative status, and after
 * OHBF_ERR_CANNOT_GROW the answers are there all the same. */
int call_batch(struct handle *handle, enum operation operation, const ohbf_keys *keys, size_t bytes,
               bool *answers);

/* call_single for every case that it does not handle itself. */
int call_single_slowly(struct handle *handle, enum operation operation, PyObject *object);

/* raise_status for a single call. The answer that a growing filter gave in spite of its failure
 * goes into the exception. */
int raise_single(struct handle *handle, enum operation operation, ohbf_status status, bool present);

/* Calls the library, and returns the answer (0 for an add) or a negative status. A test-and-add or
 * a remove also leaves its answer in *present. */
static inline int ask_library(const struct handle *handle, enum operation operation,
                              const struct key *key, bool *present) {
  const struct library *library = handle->library;
  ohbf_filter *filter = handle->filter;
  if (operation == ADD)
    return key->data ? library->ohbf_add(filter, key->data, (size_t)key->size)
                     : library->ohbf_add_u64(filter, key->integer);
  if (operation == CONTAINS)
    return key->data ? library->ohbf_contains(filter, key->data, (size_t)key->size)
                     : library->ohbf_contains_u64(filter, key->integer);
  ohbf_status status;
  if (operation == REMOVE)
    status = key->data ? library->ohbf_remove(filter, key->data, (size_t)key->size, present)
                       : library->ohbf_remove_u64(filter, key->integer, present);
  else
    status = key->data ? library->ohbf_test_and_add(filter, key->data, (size_t)key->size, present)
                       : library->ohbf_test_and_add_u64(filter, key->integer, present);
  return status < 0 ? status : *present;
}

/* Applies the operation to one key, and returns the answer (0 for an add). */
static inline __attribute__((always_inline)) int
call_single(struct handle *handle, enum operation operation, PyObject *object) {
  struct key key;
  if (!read_key_in_place(object, &key) || (key.data && key.size >= LONG_KEY) ||
      !need_not_wait(handle, operation))
    return call_single_slowly(handle, operation, object);
  bool present = false;
  int answer = ask_library(handle, operation, &key, &present);
  return answer < 0 ? raise_single(handle, operation, answer, present) : answer;
}

/* ---- iterables.c ---- */

/* A short batch needs no memory but the stack's. */
enum { SHORT_BATCH = 64 };

/* The answers of a batch so far. An add has none. */
struct answers {
  bool *data;
  size_t count, room;
  bool first[SHORT_BATCH];
};

static inline void answers_init(struct answers *answers) {
  answers->data = answers->first;
  answers->count = 0;
  answers->room = SHORT_BATCH;
}

static inline void answers_destroy(struct answers *answers) {
  if (answers->data != answers->first) PyMem_Free(answers->data);
}

/* Applies the operation to each key of an iterable. At a bad key, or if the iterable fails, the
 * earlier keys have been dealt with and their answers are there. A filter that cannot grow
 * gets all the keys before that failure is raised. */
int feed_iterable(struct handle *handle, enum operation operation, PyObject *keys,
                  struct answers *answers);

/* Returns what the batch method returns for an iterable: None or a list of bools. */
PyObject *run_iterable(struct handle *handle, enum operation operation, PyObject *keys);

/* If a test-and-add or a remove has just failed, this sets the exception's `answers`. */
void keep_answers_in_exception(enum operation operation, const struct answers *answers);

/* Ends a batch method: returns its result, or if that is NULL keeps the answers in the exception.
 * A Ctrl-C that is waiting is raised here, since Python would raise it on return and drop them. */
PyObject *finish_batch(enum operation operation, PyObject *result, const struct answers *answers);

/* ---- arrays.c ---- */

/* Takes the numpy module, whose arrays run_small_array recognises from then on. */
PyObject *use_numpy(PyObject *module, PyObject *numpy);

/* Returns what the batch method returns for a small NumPy array. For any other object, it returns
 * NULL and sets no exception. */
PyObject *run_small_array(struct handle *handle, enum operation operation, PyObject *keys);

/* ---- filter.c ---- */

PyObject *new_filter_class(PyObject *module, PyObject *unused);

#endif
