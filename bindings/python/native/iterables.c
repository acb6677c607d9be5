/* Sends the keys of a list, a tuple or any other iterable to the library, a chunk at a time. */
#include "native.h"

/* Keys on their way to the library. Their bytes stay where they are, and the chunk holds a
 * reference to each one's owner, so another thread may empty the list during the call. */
struct chunk {
  ohbf_slice *slices;
  uint64_t *integers; /* the bytes of the keys that are ints */
  PyObject **owners;  /* one for each of the other keys */
  size_t count, owner_count, bytes;
  size_t max_count, max_bytes;
  PyObject *growth_error; /* a CannotGrowError that waits until every chunk has been sent */
};

static inline bool is_full(const struct chunk *chunk) {
  return chunk->count == chunk->max_count || chunk->bytes >= chunk->max_bytes;
}

static inline void append_key(struct chunk *chunk, PyObject *object, const struct key *key) {
  size_t i = chunk->count++;
  if (key->data) {
    chunk->slices[i] = (ohbf_slice){key->data, (size_t)key->size};
    chunk->owners[chunk->owner_count++] = key->copy ? key->copy : Py_NewRef(object);
    chunk->bytes += (size_t)key->size;
  } else {
    chunk->integers[i] = PY_LITTLE_ENDIAN ? key->integer : __builtin_bswap64(key->integer);
    chunk->slices[i] = (ohbf_slice){&chunk->integers[i], sizeof(uint64_t)};
  }
}

/* Appends an object that cannot be read in place, and releases the caller's reference to it. */
static int append_converted(struct handle *handle, struct chunk *chunk, PyObject *object) {
  struct key key;
  int status = convert_key(handle, object, &key);
  if (status == 0) append_key(chunk, object, &key);
  Py_DECREF(object);
  return status;
}

/* Where the keys come from: a list or a tuple, read by index, or else an iterator. */
struct source {
  PyObject *object;
  Py_ssize_t (*length)(PyObject *); /* NULL for an iterator */
  PyObject *(*item)(PyObject *, Py_ssize_t);
  Py_ssize_t next;
};

/* The fill functions return 1 if more keys may follow, and 0 after the last. */

static int fill_from_iterator(struct handle *handle, struct source *source, struct chunk *chunk) {
  while (!is_full(chunk)) {
    PyObject *object = PyIter_Next(source->object);
    if (!object) return PyErr_Occurred() ? -1 : 0;
    struct key key;
    if (read_key_in_place(object, &key)) {
      append_key(chunk, object, &key);
      Py_DECREF(object);
    } else if (append_converted(handle, chunk, object) < 0) {
      return -1;
    }
  }
  return 1;
}

/* Three cache lines cover most of a str of the length of a URL, which follows its header. */
static inline void prefetch_object(const PyObject *object) {
  for (uintptr_t line = 0; line < 3; line++)
    __builtin_prefetch((const void *)((uintptr_t)object + 64 * line));
}

static int fill_from_sequence(struct handle *handle, struct source *source, struct chunk *chunk) {
  /* The objects may lie anywhere in memory, so each is prefetched AHEAD keys before it is read. */
  enum { AHEAD = 64 };
  PyObject *sequence = source->object, *coming[AHEAD];
  Py_ssize_t i = source->next, fetched = i, end = source->length(sequence);
  int status = 0;
  for (; i < end && !is_full(chunk) && status == 0; i++) {
    for (; fetched < end && fetched < i + AHEAD; fetched++)
      prefetch_object(coming[(size_t)fetched % AHEAD] = source->item(sequence, fetched));
    PyObject *object = coming[(size_t)i % AHEAD];
    struct key key;
    if (read_key_in_place(object, &key)) {
      append_key(chunk, object, &key);
      continue;
    }
    bool may_run_python = !converts_in_c(object);
    status = append_converted(handle, chunk, Py_NewRef(object));
    if (may_run_python) { /* which may have changed the list */
      fetched = i + 1;
      end = source->length(sequence);
    }
  }
  source->next = i;
  return status < 0 ? -1 : i < end;
}

static int make_room(struct answers *answers, size_t more) {
  if (answers->count + more <= answers->room) return 0;
  size_t room = 2 * answers->count + more;
  bool on_stack = answers->data == answers->first;
  bool *data = PyMem_Realloc(on_stack ? NULL : answers->data, room);
  if (!data) {
    PyErr_NoMemory();
    return -1;
  }
  if (on_stack) memcpy(data, answers->first, answers->count);
  answers->data = data;
  answers->room = room;
  return 0;
}

/* Clears the exception that is being raised, and returns it. */
static PyObject *take_exception(void) {
  PyObject *type, *exception, *traceback;
  PyErr_Fetch(&type, &exception, &traceback);
  PyErr_NormalizeException(&type, &exception, &traceback);
  Py_XDECREF(type);
  Py_XDECREF(traceback);
  return exception;
}

/* Sends the chunk's keys to the library, and empties it. */
static int send_chunk(struct handle *handle, enum operation operation, struct chunk *chunk,
                      struct answers *answers) {
  if (chunk->count == 0) return 0;
  ohbf_keys keys = chunk->owner_count == 0 && PY_LITTLE_ENDIAN
                       ? ohbf_keys_u64(chunk->integers, chunk->count)
                       : ohbf_keys_slices(chunk->slices, chunk->count);
  size_t answer_count = operation == ADD ? 0 : chunk->count;
  int status = make_room(answers, answer_count);
  if (status == 0)
    status = call_batch(handle, operation, &keys, chunk->bytes, answers->data + answers->count);
  if (status == OHBF_ERR_CANNOT_GROW) {
    PyObject *earlier = chunk->growth_error;
    chunk->growth_error = take_exception();
    Py_XDECREF(earlier);
    status = 0;
  }
  if (status == 0) answers->count += answer_count;
  for (size_t i = chunk->owner_count; i-- > 0;) Py_DECREF(chunk->owners[i]);
  chunk->count = chunk->owner_count = chunk->bytes = 0;
  return status;
}

/* Sends the keys that came before a failure, and then lets the failure through. */
static int send_last_chunk_and_fail(struct handle *handle, enum operation operation,
                                    struct chunk *chunk, struct answers *answers) {
  PyObject *type, *value, *traceback;
  PyErr_Fetch(&type, &value, &traceback);
  if (send_chunk(handle, operation, chunk, answers) == 0) {
    PyErr_Restore(type, value, traceback);
  } else {
    Py_XDECREF(type);
    Py_XDECREF(value);
    Py_XDECREF(traceback);
  }
  return -1;
}

static int send_all_chunks(struct handle *handle, enum operation operation, struct source *source,
                           struct chunk *chunk, struct answers *answers) {
  for (;;) {
    int more = source->length ? fill_from_sequence(handle, source, chunk)
                              : fill_from_iterator(handle, source, chunk);
    if (more < 0) return send_last_chunk_and_fail(handle, operation, chunk, answers);
    if (send_chunk(handle, operation, chunk, answers) < 0) return -1;
    if (!more) return 0;
    if (PyErr_CheckSignals() < 0) return -1;
  }
}

static int feed_in_chunks(struct handle *handle, enum operation operation, struct source *source,
                          struct chunk *chunk, struct answers *answers) {
  int status = send_all_chunks(handle, operation, source, chunk, answers);
  if (!chunk->growth_error) return status;
  if (status == 0) PyErr_SetObject((PyObject *)Py_TYPE(chunk->growth_error), chunk->growth_error);
  Py_CLEAR(chunk->growth_error);
  return -1;
}

/* Finds memory for chunks of up to max_count keys, and feeds the source through it. */
static int feed_source(struct handle *handle, enum operation operation, struct source *source,
                       size_t max_count, struct answers *answers) {
  ohbf_slice slices[SHORT_BATCH];
  uint64_t integers[SHORT_BATCH];
  PyObject *owners[SHORT_BATCH];
  struct chunk chunk = {slices, integers, owners, 0, 0, 0, SHORT_BATCH, handle->chunk_bytes, NULL};
  if (max_count <= SHORT_BATCH) return feed_in_chunks(handle, operation, source, &chunk, answers);

  void *memory = PyMem_Malloc(max_count * (sizeof *integers + sizeof *slices + sizeof *owners));
  if (!memory) {
    PyErr_NoMemory();
    return -1;
  }
  chunk.integers = memory;
  chunk.slices = (ohbf_slice *)(chunk.integers + max_count);
  chunk.owners = (PyObject **)(chunk.slices + max_count);
  chunk.max_count = max_count;
  int status = feed_in_chunks(handle, operation, source, &chunk, answers);
  PyMem_Free(memory);
  return status;
}

static int feed_singly(struct handle *handle, enum operation operation, struct source *source,
                       struct answers *answers) {
  for (Py_ssize_t i = 0; i < source->length(source->object); i++) {
    if (make_room(answers, 1) < 0) return -1;
    PyObject *object = Py_NewRef(source->item(source->object, i));
    int answer = call_single(handle, operation, object);
    Py_DECREF(object);
    if (answer < 0) return -1;
    if (operation != ADD) answers->data[answers->count++] = answer;
  }
  return 0;
}

int feed_iterable(struct handle *handle, enum operation operation, PyObject *keys,
                  struct answers *answers) {
  bool is_list = PyList_CheckExact(keys);
  if (is_list || PyTuple_CheckExact(keys)) {
    struct source source = {keys, is_list ? PyList_Size : PyTuple_Size,
                            is_list ? PyList_GetItem : PyTuple_GetItem, 0};
    size_t count = (size_t)source.length(keys);
    if (count <= handle->few_keys) return feed_singly(handle, operation, &source, answers);
    return feed_source(handle, operation, &source, Py_MIN(count, handle->chunk_keys), answers);
  }
  struct source source = {.object = PyObject_GetIter(keys)};
  if (!source.object) return -1;
  int status = feed_source(handle, operation, &source, handle->chunk_keys, answers);
  Py_DECREF(source.object);
  return status;
}

static PyObject *list_of(const struct answers *answers) {
  PyObject *const bools[] = {Py_False,
                             Py_True}; /* An index, since a branch would be mispredicted. */
  PyObject *list = PyList_New((Py_ssize_t)answers->count);
  for (size_t i = 0; list && i < answers->count; i++)
    PyList_SetItem(list, (Py_ssize_t)i, Py_NewRef(bools[answers->data[i]]));
  return list;
}

void keep_answers_in_exception(enum operation operation, const struct answers *answers) {
  if (operation != TEST_AND_ADD && operation != REMOVE) return;
  PyObject *type, *failure, *traceback;
  PyErr_Fetch(&type, &failure, &traceback);
  PyErr_NormalizeException(&type, &failure, &traceback);
  PyObject *list = list_of(answers);
  PyObject *attributes = list ? PyObject_GenericGetDict(failure, NULL) : NULL;
  if (attributes) PyDict_SetItemString(attributes, "answers", list);
  Py_XDECREF(attributes);
  Py_XDECREF(list);
  PyErr_Restore(type, failure, traceback);
}

PyObject *finish_batch(enum operation operation, PyObject *result, const struct answers *answers) {
  if (operation != TEST_AND_ADD && operation != REMOVE) return result;
  if (result && PyErr_CheckSignals() == 0) return result;
  keep_answers_in_exception(operation, answers);
  Py_XDECREF(result);
  return NULL;
}

PyObject *run_iterable(struct handle *handle, enum operation operation, PyObject *keys) {
  struct answers answers;
  answers_init(&answers);
  PyObject *result = NULL;
  if (feed_iterable(handle, operation, keys, &answers) == 0)
    result = operation == ADD ? Py_NewRef(Py_None) : list_of(&answers);
  result = finish_batch(operation, result, &answers);
  answers_destroy(&answers);
  return result;
}
