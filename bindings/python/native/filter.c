/* The base of OneHashBloomFilter, and the versions in C of that class's commonest methods.
 *
 * The method that each replaces stays as its twin, which gets every call that C does not take: with
 * a hash_fn, a column of keys or the wrong arguments, for example. */
#include "native.h"

PyTypeObject *filter_type;

/* By operation. */
static PyObject *single_twins[4], *batch_twins[4];

/* The values are count positional arguments, and then one for each name in keywords, which is a
 * tuple or NULL. */
static __attribute__((noinline)) PyObject *call_twin(PyObject *twin, PyObject *self,
                                                     PyObject *const *values, Py_ssize_t count,
                                                     PyObject *keywords) {
  PyObject *positional = PyTuple_New(1 + count);
  PyObject *named = positional && keywords ? PyDict_New() : NULL;
  bool ready = positional && (named || !keywords);
  for (Py_ssize_t i = 0; ready && i <= count; i++)
    PyTuple_SetItem(positional, i, Py_NewRef(i ? values[i - 1] : self));
  for (Py_ssize_t i = 0; ready && keywords && i < PyTuple_Size(keywords); i++)
    ready = PyDict_SetItem(named, PyTuple_GetItem(keywords, i), values[count + i]) == 0;
  PyObject *result = ready ? PyObject_Call(twin, positional, named) : NULL;
  Py_XDECREF(named);
  Py_XDECREF(positional);
  return result;
}

/* Whether a call has exactly one argument, given by position or by this name. */
static inline bool has_one_argument(Py_ssize_t count, PyObject *keywords, const char *name) {
  if (!keywords) return count == 1;
  return count == 0 && PyTuple_Size(keywords) == 1 &&
         PyUnicode_CompareWithASCIIString(PyTuple_GetItem(keywords, 0), name) == 0;
}

/* With a key format, a key's type matters, and _formats.py knows all but the commonest types. */
static inline bool takes_key(const struct filter *filter, PyObject *key) {
  return filter->address && !filter->paused &&
         (!filter->has_format || converts_in_c(key) || PyBytes_CheckExact(key));
}

static inline __attribute__((always_inline)) PyObject *
single_method(enum operation operation, PyObject *self, PyObject *const *values, Py_ssize_t count,
              PyObject *keywords) {
  struct filter *filter = (struct filter *)self;
  if (!has_one_argument(count, keywords, "key") || !takes_key(filter, values[0]))
    return call_twin(single_twins[operation], self, values, count, keywords);
  bool answer = false;
  ohbf_status status = call_single(filter, operation, values[0], &answer);
  if (status == OHBF_OK) return Py_NewRef(operation == ADD ? Py_None : answer ? Py_True : Py_False);
  raise_status(status);
  if (status == OHBF_ERR_CANNOT_GROW) keep_answers_in_exception(operation, &answer, 1);
  return NULL;
}

static PyObject *batch_method(enum operation operation, PyObject *self, PyObject *const *values,
                              Py_ssize_t count, PyObject *keywords) {
  struct filter *filter = (struct filter *)self;
  if (filter->address && !filter->paused && !filter->has_format &&
      has_one_argument(count, keywords, "keys")) {
    struct batch batch;
    start_batch(&batch, filter, operation);
    if (filter->reading && catch_up(filter) < 0) return finish_batch(&batch, -1, NULL);
    PyObject *keys = values[0];
    if (PyList_CheckExact(keys) || PyTuple_CheckExact(keys))
      return finish_batch(&batch, feed_sequence(&batch, keys), list_of);
    PyObject *result = run_small_array(&batch, keys);
    if (result || PyErr_Occurred()) return result;
  }
  return call_twin(batch_twins[operation], self, values, count, keywords);
}

/* What `key in filter` calls. */
static int filter_in(PyObject *self, PyObject *key) {
  struct filter *filter = (struct filter *)self;
  if (takes_key(filter, key)) {
    bool answer = false;
    ohbf_status status = call_single(filter, CONTAINS, key, &answer);
    return status == OHBF_OK ? answer : raise_status(status);
  }
  PyObject *result = PyObject_CallFunctionObjArgs(single_twins[CONTAINS], self, key, NULL);
  int answer = result ? PyObject_IsTrue(result) : -1;
  Py_XDECREF(result);
  return answer;
}

#define METHODS(X)                                                                                 \
  X(add, single, ADD, "key")                                                                       \
  X(test_and_add, single, TEST_AND_ADD, "key, *, threshold=1.0")                                   \
  X(remove, single, REMOVE, "key")                                                                 \
  X(update, batch, ADD, "keys")                                                                    \
  X(contains_many, batch, CONTAINS, "keys")                                                        \
  X(test_and_add_many, batch, TEST_AND_ADD, "keys, *, threshold=1.0")                              \
  X(remove_many, batch, REMOVE, "keys")

#define DEFINE(name, form, operation, parameter)                                                   \
  static PyObject *filter_##name(PyObject *self, PyObject *const *values, Py_ssize_t count,        \
                                 PyObject *keywords) {                                             \
    return form##_method(operation, self, values, count, keywords);                                \
  }                                                                                                \
  static PyMethodDef name##_definition = {#name, (PyCFunction)(void (*)(void))filter_##name,       \
                                          METH_FASTCALL | METH_KEYWORDS, NULL};
METHODS(DEFINE)
#undef DEFINE

/* Puts the method into the class, and releases the caller's reference to it. */
static int install(PyObject *class, const char *name, PyObject *method) {
  int status = method ? PyObject_SetAttrString(class, name, method) : -1;
  Py_XDECREF(method);
  return status;
}

/* The method is made for the class itself, and not for the base, because Python's quickest way of
 * calling C requires that of an object's exact class. It takes over its twin's docstring. */
static int replace(PyObject *class, PyMethodDef *method, const char *parameter, PyObject **twin) {
  const char *name = method->ml_name;
  if (!(*twin = PyObject_GetAttrString(class, name))) return -1;
  PyObject *text = PyObject_GetAttrString(*twin, "__doc__");
  /* This is never released, since ml_doc points into it. */
  PyObject *doc = text ? PyUnicode_FromFormat("%s($self, %s)\n--\n\n%S", name, parameter, text) : 0;
  Py_XDECREF(text);
  if (!doc || !(method->ml_doc = PyUnicode_AsUTF8AndSize(doc, NULL))) return -1;
  return install(class, name, PyDescr_NewMethod((PyTypeObject *)class, method));
}

PyObject *accelerate(PyObject *Py_UNUSED(module), PyObject *class) {
#define REPLACE(name, form, operation, parameter)                                                  \
  if (replace(class, &name##_definition, parameter, &form##_twins[operation]) < 0) return NULL;
  METHODS(REPLACE)
#undef REPLACE
  /* `in` is quickest as a slot, which the class gets along with the base's own __contains__. */
  const char *name = "__contains__";
  if (!(single_twins[CONTAINS] = PyObject_GetAttrString(class, name)) ||
      install(class, name, PyObject_GetAttrString((PyObject *)filter_type, name)) < 0)
    return NULL;
  return Py_NewRef(Py_None);
}

/* A single call stays out of the Go runtime, which a batch has to enter. A batch repays that sooner
 * with BLAKE2b, by hashing several keys together. */
enum { FEW_KEYS = 32, FEW_KEYS_WITH_BLAKE2B = 8 };

PyObject *attach(PyObject *Py_UNUSED(module), PyObject *arguments) {
  struct filter *filter;
  unsigned long long number;
  PyObject *viewed;
  unsigned chunk_keys, chunk_bytes, scale;
  if (!PyArg_ParseTuple(arguments, "O!KOIII", filter_type, &filter, &number, &viewed, &chunk_keys,
                        &chunk_bytes, &scale))
    return NULL;
  ohbf_filter *address = (ohbf_filter *)(uintptr_t)number;
  ohbf_info info = {.struct_size = sizeof info};
  ohbf_details details = {.struct_size = sizeof details};
  uint64_t threads;
  ohbf_status status;
  if ((status = library.ohbf_describe(address, &info)) != OHBF_OK ||
      (status = library.ohbf_get_details(address, &details)) != OHBF_OK ||
      (status = library.ohbf_threads(address, &threads)) != OHBF_OK) {
    raise_status(status);
    return NULL;
  }
  filter->address = address;
  filter->viewed = Py_NewRef(viewed);
  filter->has_format = details.key_format != OHBF_KEY_FORMAT_TEXT;
  filter->few_keys = info.hash == OHBF_HASH_BLAKE2B ? FEW_KEYS_WITH_BLAKE2B : FEW_KEYS;
  filter->chunk_keys = threads > 1 ? scale * chunk_keys : chunk_keys;
  filter->chunk_bytes = threads > 1 ? scale * chunk_bytes : chunk_bytes;
  return PyBool_FromLong(info.digest_capped);
}

PyObject *detach(PyObject *Py_UNUSED(module), PyObject *arguments) {
  struct filter *filter;
  if (!PyArg_ParseTuple(arguments, "O!", filter_type, &filter)) return NULL;
  filter->address = NULL;
  Py_CLEAR(filter->viewed);
  return Py_NewRef(Py_None);
}

PyObject *pause_filter(PyObject *Py_UNUSED(module), PyObject *arguments) {
  struct filter *filter;
  int paused;
  if (!PyArg_ParseTuple(arguments, "O!p", filter_type, &filter, &paused)) return NULL;
  filter->paused = paused;
  return Py_NewRef(Py_None);
}

/* A buffer that refers to its own view makes a cycle, which the collector breaks at the buffer. */
static int filter_traverse(PyObject *self, visitproc visit, void *arg) {
  Py_VISIT(Py_TYPE(self));
  Py_VISIT(((struct filter *)self)->viewed);
  return 0;
}

static void filter_dealloc(PyObject *self) {
  PyTypeObject *type = Py_TYPE(self);
  PyObject_GC_UnTrack(self);
  Py_XDECREF(((struct filter *)self)->viewed);
  ((freefunc)PyType_GetSlot(type, Py_tp_free))(self);
  Py_DECREF(type);
}

/* There is no __new__, since pickles of protocol 0 make a filter with object's. */
static PyType_Slot slots[] = {
    {Py_tp_dealloc, filter_dealloc},
    {Py_tp_traverse, filter_traverse},
    {Py_sq_contains, filter_in},
    {0},
};

static PyType_Spec spec = {
    .name = "ohbf._native.Filter",
    .basicsize = sizeof(struct filter),
    .flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE | Py_TPFLAGS_HAVE_GC,
    .slots = slots,
};

int filter_init_module(PyObject *module) {
  if (!filter_type && !(filter_type = (PyTypeObject *)PyType_FromSpec(&spec))) return -1;
  return PyModule_AddType(module, filter_type);
}
