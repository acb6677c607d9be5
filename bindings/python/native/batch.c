/* Sends the keys of a list, a tuple or any other iterable to the library, a chunk at a time. */
#include "native.h"

/* ---- Answers ---- */

static int make_room(struct batch *batch, size_t more) {
  if (batch->operation == ADD || batch->answer_count + more <= batch->answer_room) return 0;
  size_t room = 2 * batch->answer_count + more;
  bool is_first = batch->answers == batch->first_answers;
  bool *answers = PyMem_Realloc(is_first ? NULL : batch->answers, room);
  if (!answers) {
    PyErr_NoMemory();
    return -1;
  }
  if (is_first) memcpy(answers, batch->first_answers, batch->answer_count);
  batch->answers = answers;
  batch->answer_room = room;
  return 0;
}

static inline bool *next_answer(struct batch *batch) {
  return batch->answers + batch->answer_count;
}

/* Takes in the status of a call for count keys. A filter that cannot grow has still done them. */
static inline int record(struct batch *batch, ohbf_status status, size_t count) {
  if (status != OHBF_OK && status != OHBF_ERR_CANNOT_GROW) return raise_status(status);
  if (batch->operation != ADD) batch->answer_count += count;
  if (status == OHBF_OK || batch->growth_error) return 0;
  return (batch->growth_error = make_error(status)) ? 0 : -1;
}

static inline void destroy_batch(struct batch *batch) {
  Py_XDECREF(batch->growth_error);
  if (batch->answers != batch->first_answers) PyMem_Free(batch->answers);
}

PyObject *list_of(const bool *answers, size_t count) {
  /* An index, since a branch would be mispredicted. */
  PyObject *const bools[] = {Py_False, Py_True};
  PyObject *list = PyList_New((Py_ssize_t)count);
  for (size_t i = 0; list && i < count; i++)
    PyList_SetItem(list, (Py_ssize_t)i, Py_NewRef(bools[answers[i]]));
  return list;
}

void keep_answers_in_exception(enum operation operation, const bool *answers, size_t count) {
  if (operation != TEST_AND_ADD && operation != REMOVE) return;
  PyObject *type, *failure, *traceback;
  PyErr_Fetch(&type, &failure, &traceback);
  PyErr_NormalizeException(&type, &failure, &traceback);
  PyObject *list = list_of(answers, count);
  PyObject *attributes = list ? PyObject_GenericGetDict(failure, NULL) : NULL;
  if (attributes) PyDict_SetItemString(attributes, "answers", list);
  Py_XDECREF(attributes);
  Py_XDECREF(list);
  PyErr_Restore(type, failure, traceback);
}

PyObject *finish_batch(struct batch *batch, int status,
                       PyObject *(*result_of)(const bool *answers, size_t count)) {
  enum operation operation = batch->operation;
  PyObject *result = NULL;
  if (status == 0 && batch->growth_error)
    PyErr_SetObject((PyObject *)Py_TYPE(batch->growth_error), batch->growth_error);
  else if (status == 0)
    result = operation == ADD ? Py_NewRef(Py_None) : result_of(batch->answers, batch->answer_count);
  /* A Ctrl-C that is waiting is raised here. Python would raise it on return, and drop answers
   * that asking again would not give. */
  if (result && (operation == TEST_AND_ADD || operation == REMOVE) && PyErr_CheckSignals() < 0)
    Py_CLEAR(result);
  if (!result) keep_answers_in_exception(operation, batch->answers, batch->answer_count);
  destroy_batch(batch);
  return result;
}

/* ---- Chunks ---- */

/* Keys on their way to the library. Their bytes stay where they are, and the chunk holds a
 * reference to each one's owner, so another thread may empty the list during the call. */
struct chunk {
  ohbf_slice *slices;
  uint64_t *integers; /* the bytes of the keys that are ints */
  PyObject **owners;  /* one for each of the other keys */
  size_t count, owner_count, bytes;
  size_t max_count, max_bytes;
};

/* Returns an empty chunk, which PyMem_Free frees. */
static struct chunk *new_chunk(size_t max_count, size_t max_bytes) {
  size_t key_size = sizeof(uint64_t) + sizeof(ohbf_slice) + sizeof(PyObject *);
  struct chunk *chunk = PyMem_Malloc(sizeof *chunk + max_count * key_size);
  if (!chunk) return (struct chunk *)PyErr_NoMemory();
  uint64_t *integers = (uint64_t *)(chunk + 1);
  ohbf_slice *slices = (ohbf_slice *)(integers + max_count);
  PyObject **owners = (PyObject **)(slices + max_count);
  *chunk = (struct chunk){slices, integers, owners, 0, 0, 0, max_count, max_bytes};
  return chunk;
}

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
static int append_converted(struct chunk *chunk, PyObject *object) {
  struct key key;
  int status = convert_key(object, &key);
  if (status == 0) append_key(chunk, object, &key);
  Py_DECREF(object);
  return status;
}

/* Sends the chunk's keys to the library, and empties it. */
static int send_chunk(struct batch *batch, struct chunk *chunk) {
  size_t count = chunk->count;
  if (count == 0) return 0;
  ohbf_keys keys = chunk->owner_count == 0 && PY_LITTLE_ENDIAN
                       ? ohbf_keys_u64(chunk->integers, count)
                       : ohbf_keys_slices(chunk->slices, count);
  ohbf_status status = RAISED;
  if (make_room(batch, count) == 0)
    status = call_many(batch->filter, batch->operation, &keys, chunk->bytes, next_answer(batch));
  for (size_t i = chunk->owner_count; i-- > 0;) Py_DECREF(chunk->owners[i]);
  chunk->count = chunk->owner_count = chunk->bytes = 0;
  return record(batch, status, count);
}

/* Sends the keys that came before a failure, and then lets the failure through. */
static int send_last_chunk_and_fail(struct batch *batch, struct chunk *chunk) {
  PyObject *type, *value, *traceback;
  PyErr_Fetch(&type, &value, &traceback);
  if (send_chunk(batch, chunk) == 0) {
    PyErr_Restore(type, value, traceback);
  } else {
    Py_XDECREF(type);
    Py_XDECREF(value);
    Py_XDECREF(traceback);
  }
  return -1;
}

/* ---- Sources of keys ---- */

/* A list or a tuple, read by index, or else an iterator. */
struct source {
  PyObject *object;
  Py_ssize_t (*length)(PyObject *); /* NULL for an iterator */
  PyObject *(*item)(PyObject *, Py_ssize_t);
  Py_ssize_t next;
};

/* The fill functions return 1 if more keys may follow, and 0 after the last. */

static int fill_from_iterator(struct source *source, struct chunk *chunk) {
  while (!is_full(chunk)) {
    PyObject *object = PyIter_Next(source->object);
    if (!object) return PyErr_Occurred() ? -1 : 0;
    struct key key;
    if (read_key_in_place(object, &key)) {
      append_key(chunk, object, &key);
      Py_DECREF(object);
    } else if (append_converted(chunk, object) < 0) {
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

static int fill_from_sequence(struct source *source, struct chunk *chunk) {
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
    status = append_converted(chunk, Py_NewRef(object));
    if (may_run_python) { /* which may have changed the list */
      fetched = i + 1;
      end = source->length(sequence);
    }
  }
  source->next = i;
  return status < 0 ? -1 : i < end;
}

static int feed_in_chunks(struct batch *batch, struct source *source, struct chunk *chunk) {
  for (;;) {
    int more =
        source->length ? fill_from_sequence(source, chunk) : fill_from_iterator(source, chunk);
    if (more < 0) return send_last_chunk_and_fail(batch, chunk);
    if (send_chunk(batch, chunk) < 0) return -1;
    if (!more) return 0;
    if (PyErr_CheckSignals() < 0) return -1;
  }
}

static int feed_singly(struct batch *batch, struct source *source) {
  for (Py_ssize_t i = 0; i < source->length(source->object); i++) {
    if (make_room(batch, 1) < 0) return -1;
    PyObject *object = Py_NewRef(source->item(source->object, i));
    ohbf_status status = call_single(batch->filter, batch->operation, object, next_answer(batch));
    Py_DECREF(object);
    if (record(batch, status, 1) < 0) return -1;
  }
  return 0;
}

int feed_sequence(struct batch *batch, PyObject *keys) {
  const struct filter *filter = batch->filter;
  bool is_list = PyList_CheckExact(keys);
  struct source source = {keys, is_list ? PyList_Size : PyTuple_Size,
                          is_list ? PyList_GetItem : PyTuple_GetItem, 0};
  size_t count = (size_t)source.length(keys);
  if (count <= filter->few_keys) return feed_singly(batch, &source);
  if (count <= SHORT_BATCH) {
    ohbf_slice slices[SHORT_BATCH];
    uint64_t integers[SHORT_BATCH];
    PyObject *owners[SHORT_BATCH];
    struct chunk chunk = {slices, integers, owners, 0, 0, 0, SHORT_BATCH, filter->chunk_bytes};
    return feed_in_chunks(batch, &source, &chunk);
  }
  struct chunk *chunk = new_chunk(Py_MIN(count, filter->chunk_keys), filter->chunk_bytes);
  int status = chunk ? feed_in_chunks(batch, &source, chunk) : -1;
  PyMem_Free(chunk);
  return status;
}

int feed_integers(struct batch *batch, const uint64_t *integers, size_t count) {
  struct filter *filter = batch->filter;
  if (make_room(batch, count) < 0) return -1;
  if (count > filter->few_keys) {
    ohbf_keys keys = ohbf_keys_u64(integers, count);
    size_t bytes = count * sizeof *integers;
    return record(batch, call_many(filter, batch->operation, &keys, bytes, batch->answers), count);
  }
  for (size_t i = 0; i < count; i++) {
    struct key key = {.integer = integers[i]};
    ohbf_status status = ask_library(filter->address, batch->operation, &key, next_answer(batch));
    if (record(batch, status, 1) < 0) return -1;
  }
  return 0;
}

/* Unlike the system's, this number is never given to a later thread, even after a fork. */
static uint64_t this_thread(void) { return PyThreadState_GetID(PyThreadState_Get()); }

/* The batch is on the filter's list meanwhile, so it must not lie on the stack, which a greenlet's
 * switch would overwrite. */
static int feed_iterable(struct batch *batch, PyObject *keys) {
  struct filter *filter = batch->filter;
  struct source source = {.object = PyObject_GetIter(keys)};
  int status = -1;
  if (source.object && (batch->unsent = new_chunk(filter->chunk_keys, filter->chunk_bytes))) {
    batch->thread = this_thread();
    batch->next = filter->reading;
    filter->reading = batch;
    status = feed_in_chunks(batch, &source, batch->unsent);
    struct batch **link = &filter->reading;
    while (*link != batch) link = &(*link)->next;
    *link = batch->next;
    PyMem_Free(batch->unsent);
  }
  Py_XDECREF(source.object);
  return status;
}

int catch_up(struct filter *filter) {
  uint64_t thread = this_thread();
  for (struct batch *batch = filter->reading; batch; batch = batch->next)
    if (batch->thread == thread && send_chunk(batch, batch->unsent) < 0) return -1;
  return 0;
}

PyObject *feed(PyObject *Py_UNUSED(module), PyObject *arguments) {
  struct filter *filter;
  int operation;
  PyObject *keys, *bytearray, *result = NULL;
  if (!PyArg_ParseTuple(arguments, "O!iOY", filter_type, &filter, &operation, &keys, &bytearray))
    return NULL;
  struct batch *batch = PyMem_Malloc(sizeof *batch);
  if (!batch) return PyErr_NoMemory();
  start_batch(batch, filter, (enum operation)operation);
  bool is_sequence = PyList_CheckExact(keys) || PyTuple_CheckExact(keys);
  int status = is_sequence ? feed_sequence(batch, keys) : feed_iterable(batch, keys);
  Py_ssize_t before = PyByteArray_Size(bytearray);
  if (PyByteArray_Resize(bytearray, before + (Py_ssize_t)batch->answer_count) == 0) {
    memcpy(PyByteArray_AsString(bytearray) + before, batch->answers, batch->answer_count);
    if (status == 0) result = Py_NewRef(batch->growth_error ? batch->growth_error : Py_None);
  }
  destroy_batch(batch);
  PyMem_Free(batch);
  return result;
}
