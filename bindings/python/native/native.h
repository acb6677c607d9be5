/* ohbf._native takes over the calls for which ctypes would cost more than the library's own work:
 * single keys, and batches of Python objects. It turns objects into keys and answers into objects,
 * and knows nothing of how a filter works. It is not linked to the library: it is given the
 * addresses of the functions in the copy that ctypes loaded.
 *
 * The GIL guards every field of the structs here. A short call keeps the GIL even while it waits
 * for its turn to write. That cannot deadlock, since the library gives up a turn before it returns,
 * and so without the GIL.
 *
 * Unless its comment says otherwise, a function that fails sets a Python exception and returns -1
 * or NULL. */
#ifndef OHBF_NATIVE_H
#define OHBF_NATIVE_H

#define Py_LIMITED_API 0x030A0000 /* hatch_build.py names the same version in the wheel's tag. */
#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "ohbf.h"

/* The numbers are those of OPERATIONS in _batch.py. */
enum operation { ADD, CONTAINS, TEST_AND_ADD, REMOVE };

/* ---- library.c ---- */

#define LIBRARY_FUNCTIONS(X)                                                                       \
  X(ohbf_describe)                                                                                 \
  X(ohbf_get_details)                                                                              \
  X(ohbf_threads)                                                                                  \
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

extern struct library {
#define DECLARE(name) __typeof__(name) *name;
  LIBRARY_FUNCTIONS(DECLARE)
#undef DECLARE
  PyObject *error, *key_bytes; /* the functions of those names in _library.py and _keys.py */
} library;

/* connect(address_of, error, key_bytes) fills in `library`. address_of is a Python function that
 * gives the address for a function's name. */
PyObject *connect_library(PyObject *module, PyObject *arguments);

/* Stands where one of the library's statuses would, when a Python exception is set already. */
enum { RAISED = INT_MIN };

/* Returns the exception for the status that this thread's last call to the library returned. */
PyObject *make_error(ohbf_status status);

/* Raises that exception, and returns -1. */
int raise_status(ohbf_status status);

/* ---- filter.c ---- */

/* The base of OneHashBloomFilter. It has copies of what C needs from the filter's Handle. */
struct filter {
  PyObject ob_base;
  ohbf_filter *address;  /* NULL if every call is left to Python: with a hash_fn, or once closed */
  struct batch *reading; /* the first of the batches that are reading iterators, or NULL */
  PyObject *viewed;      /* what keeps a view's memory in place, until it is closed */
  bool has_format;       /* whether its key format is other than text */
  bool paused;           /* whether Python is reading an iterator for it, and so takes every call */
  uint32_t few_keys;     /* up to this many keys are quicker singly than as a batch */
  uint32_t chunk_keys, chunk_bytes; /* a chunk ends when it reaches either */
};

extern PyTypeObject *filter_type;

int filter_init_module(PyObject *module);

/* attach(filter, address, viewed, chunk_keys, chunk_bytes, scale) sets the fields above, and
 * returns the filter's digest_capped. A filter with several threads has chunks that are scale times
 * as large. */
PyObject *attach(PyObject *module, PyObject *arguments);

/* detach(filter) leaves every later call to Python, and lets go of a view's memory. */
PyObject *detach(PyObject *module, PyObject *arguments);

/* pause(filter, list) pauses the filter if the list has items, and otherwise ends any pause. */
PyObject *pause_filter(PyObject *module, PyObject *arguments);

/* Replaces the commonest methods of a subclass of filter_type with versions in C. */
PyObject *accelerate(PyObject *module, PyObject *class);

/* ---- keys.c ---- */

/* A key is either bytes, which last as long as the object that they were read from, or an integer.
 * If the object had to be converted, the bytes lie in copy, which the caller releases. */
struct key {
  const char *data; /* NULL for an integer */
  Py_ssize_t size;
  uint64_t integer;
  PyObject *copy;
};

/* How CPython's str starts. Reading it saves two calls for each key, which is a quarter of a list's
 * time. The stable ABI does not promise this layout, so keys_init_module tries it on some strings.
 */
struct str_header {
  PyObject base;
  Py_ssize_t length;
  Py_hash_t hash;
  unsigned interned : 2, kind : 3, compact : 1, ascii : 1;
};

/* Where an ASCII str's characters lie. It is 0 if the layout is another, and each str is copied. */
extern ptrdiff_t ascii_offset;

static inline bool is_compact_ascii(const PyObject *text) {
  const struct str_header *header = (const struct str_header *)text;
  return header->compact && header->ascii;
}

int keys_init_module(void);

/* Reads any object that read_key_in_place declined. This may run Python code. */
int convert_key(PyObject *object, struct key *key);

/* Whether convert_key, if it succeeds on the object, has run no Python code. */
static inline bool converts_in_c(PyObject *object) {
  return PyUnicode_CheckExact(object) || (PyLong_CheckExact(object) && sizeof(long) == 8);
}

/* Reads an ASCII str, a bytes or a signed 64-bit int, or returns false. It never fails. */
static inline bool read_key_in_place(PyObject *object, struct key *key) {
  key->copy = NULL;
  if (PyUnicode_CheckExact(object)) {
    /* ASCII is its own UTF-8. Any other str would keep the UTF-8 for the rest of its life. */
    if (!ascii_offset || !is_compact_ascii(object)) return false;
    key->data = (const char *)object + ascii_offset;
    key->size = ((const struct str_header *)object)->length;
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

/* ---- calls.c ----
 *
 * These functions return the library's status, or RAISED, and raise nothing for the former. After
 * OHBF_ERR_CANNOT_GROW the answers are there all the same. */

/* A key of this many bytes takes long enough to hash that other threads should run meanwhile. */
enum { LONG_KEY = 4096 };

/* Applies the operation to keys that have so many bytes in all. */
ohbf_status call_many(struct filter *filter, enum operation operation, const ohbf_keys *keys,
                      size_t bytes, bool *answers);

/* call_single for every case that it does not handle itself. */
ohbf_status call_single_slowly(struct filter *filter, enum operation operation, PyObject *object,
                               bool *answer);

/* Applies the operation to a key that has been read. */
static inline ohbf_status ask_library(ohbf_filter *f, enum operation operation,
                                      const struct key *key, bool *answer) {
  if (operation == ADD)
    return key->data ? library.ohbf_add(f, key->data, (size_t)key->size)
                     : library.ohbf_add_u64(f, key->integer);
  if (operation == REMOVE)
    return key->data ? library.ohbf_remove(f, key->data, (size_t)key->size, answer)
                     : library.ohbf_remove_u64(f, key->integer, answer);
  if (operation == TEST_AND_ADD)
    return key->data ? library.ohbf_test_and_add(f, key->data, (size_t)key->size, answer)
                     : library.ohbf_test_and_add_u64(f, key->integer, answer);
  int found = key->data ? library.ohbf_contains(f, key->data, (size_t)key->size)
                        : library.ohbf_contains_u64(f, key->integer);
  *answer = found != 0;
  return found < 0 ? found : OHBF_OK;
}

/* Applies the operation to one object. */
static inline __attribute__((always_inline)) ohbf_status
call_single(struct filter *filter, enum operation operation, PyObject *object, bool *answer) {
  struct key key;
  if (filter->reading || filter->has_format || !read_key_in_place(object, &key) ||
      (key.data && key.size >= LONG_KEY))
    return call_single_slowly(filter, operation, object, answer);
  return ask_library(filter->address, operation, &key, answer);
}

/* ---- batch.c ---- */

/* A short batch needs no memory but the stack's. */
enum { SHORT_BATCH = 64 };

/* One operation on many keys, and what has come of it so far. */
struct batch {
  struct filter *filter;
  enum operation operation;
  PyObject *growth_error; /* a CannotGrowError, which waits until every key has been sent */
  bool *answers;          /* An add has none. */
  size_t answer_count, answer_room;
  bool first_answers[SHORT_BATCH];
  /* The rest is set only while the batch reads an iterator. */
  struct chunk *unsent;
  uint64_t thread;
  struct batch *next;
};

static inline void start_batch(struct batch *batch, struct filter *filter,
                               enum operation operation) {
  batch->filter = filter;
  batch->operation = operation;
  batch->growth_error = NULL;
  batch->answers = batch->first_answers;
  batch->answer_count = 0;
  batch->answer_room = SHORT_BATCH;
}

/* Sends the keys of a list or a tuple. At a bad key, the earlier ones have been dealt with. */
int feed_sequence(struct batch *batch, PyObject *keys);

int feed_integers(struct batch *batch, const uint64_t *integers, size_t count);

/* Ends a batch method, given what its feed function returned. The result is None for an add, and
 * otherwise what result_of makes of the answers. */
PyObject *finish_batch(struct batch *batch, int status,
                       PyObject *(*result_of)(const bool *answers, size_t count));

PyObject *list_of(const bool *answers, size_t count);

/* If a test-and-add or a remove has just failed, this sets the exception's `answers`. */
void keep_answers_in_exception(enum operation operation, const bool *answers, size_t count);

/* Sends the keys that this thread has taken from an iterator and not yet sent. A generator that
 * uses the filter therefore sees every key that it has given. */
int catch_up(struct filter *filter);

/* feed(filter, operation, keys, bytearray) runs a batch over any iterable, and appends its answers
 * even if it fails. It returns the batch's CannotGrowError, or None. */
PyObject *feed(PyObject *module, PyObject *arguments);

/* ---- arrays.c ---- */

/* Takes the numpy module, whose arrays run_small_array recognises from then on. */
PyObject *use_numpy(PyObject *module, PyObject *numpy);

/* Returns what the batch method returns for a small NumPy array. For any other object, it returns
 * NULL and sets no exception. */
PyObject *run_small_array(struct batch *batch, PyObject *keys);

#endif
