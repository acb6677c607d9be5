/* A short cut for small NumPy arrays, where _numpy.py would take far longer to look the array over
 * than the library takes to answer. Large and unusual arrays are left to that module. */
#include "native.h"

/* The start of what an array's __array_struct__ points to, as NumPy's array interface defines it.
 * The buffer protocol would do as well, but it joined the stable ABI only in Python 3.11. */
struct array {
  int two, dimensions;
  char kind;
  int item_size, flags;
  intptr_t *shape, *strides;
  void *data;
};

enum { CONTIGUOUS = 0x1, ALIGNED = 0x100, NATIVE_BYTE_ORDER = 0x200 };

/* These are NULL until _numpy.py has been imported, which the first array causes. */
static PyObject *ndarray, *empty, *bool_dtype, *array_struct_name;

PyObject *use_numpy(PyObject *Py_UNUSED(module), PyObject *numpy) {
  if (!ndarray && !((array_struct_name = PyUnicode_InternFromString("__array_struct__")) &&
                    (bool_dtype = PyObject_CallMethod(numpy, "dtype", "s", "bool")) &&
                    (empty = PyObject_GetAttrString(numpy, "empty")) &&
                    (ndarray = PyObject_GetAttrString(numpy, "ndarray"))))
    return NULL;
  return Py_NewRef(Py_None);
}

/* Returns a new reference to the capsule that keeps *array, and its data, alive. */
static PyObject *describe(PyObject *object, const struct array **array) {
  PyObject *capsule = PyObject_GetAttr(object, array_struct_name);
  if (capsule && !(*array = PyCapsule_GetPointer(capsule, NULL))) Py_CLEAR(capsule);
  return capsule;
}

/* Returns what the batch method returns: None for an add, or else a new array of count bools, whose
 * memory it stores in *answers. */
static PyObject *new_result(enum operation operation, size_t count, bool **answers) {
  *answers = NULL;
  if (operation == ADD) return Py_NewRef(Py_None);
  PyObject *length = PyLong_FromSize_t(count);
  PyObject *mask = length ? PyObject_CallFunctionObjArgs(empty, length, bool_dtype, NULL) : NULL;
  Py_XDECREF(length);
  const struct array *array;
  PyObject *capsule = mask ? describe(mask, &array) : NULL;
  if (capsule)
    *answers = array->data;
  else
    Py_CLEAR(mask);
  Py_XDECREF(capsule);
  return mask;
}

static int call_for_integers(struct handle *handle, enum operation operation,
                             const uint64_t *integers, size_t count, bool *answers) {
  if (count > handle->few_keys || !need_not_wait(handle, operation)) {
    ohbf_keys keys = ohbf_keys_u64(integers, count);
    return call_batch(handle, operation, &keys, count * sizeof *integers, answers);
  }
  for (size_t i = 0; i < count; i++) {
    bool present;
    int answer = ask_library(handle, operation, &(struct key){.integer = integers[i]}, &present);
    if (answer < 0) return raise_status(handle, answer);
    if (answers) answers[i] = answer;
  }
  return 0;
}

static PyObject *run_in_place(struct handle *handle, enum operation operation,
                              const struct array *array) {
  size_t count = (size_t)array->shape[0];
  bool *answers;
  PyObject *result = new_result(operation, count, &answers);
  int status = result ? call_for_integers(handle, operation, array->data, count, answers) : 0;
  size_t answered = result && (status == 0 || status == OHBF_ERR_CANNOT_GROW) ? count : 0;
  PyObject *returned = finish_batch(operation, status == 0 ? Py_XNewRef(result) : NULL,
                                    &(struct answers){.data = answers, .count = answered});
  Py_XDECREF(result); /* The answers lie in it. */
  return returned;
}

static PyObject *run_as_list(struct handle *handle, enum operation operation, PyObject *keys) {
  PyObject *list = PyObject_CallMethod(keys, "tolist", NULL), *result = NULL;
  if (!list) return NULL;
  struct answers answers;
  answers_init(&answers);
  bool *mask;
  if (feed_iterable(handle, operation, list, &answers) == 0 &&
      (result = new_result(operation, answers.count, &mask)) && mask)
    memcpy(mask, answers.data, answers.count);
  result = finish_batch(operation, result, &answers);
  answers_destroy(&answers);
  Py_DECREF(list);
  return result;
}

PyObject *run_small_array(struct handle *handle, enum operation operation, PyObject *keys) {
  if ((PyObject *)Py_TYPE(keys) != ndarray) return NULL;
  const struct array *array;
  PyObject *capsule = describe(keys, &array), *result = NULL;
  if (!capsule) return NULL;
  size_t count = array->dimensions == 1 ? (size_t)array->shape[0] : 0;
  int plain = CONTIGUOUS | ALIGNED | NATIVE_BYTE_ORDER;
  bool integers = array->kind == 'i' || array->kind == 'u';
  bool text_or_objects = array->kind == 'S' || array->kind == 'U' || array->kind == 'O';
  if (count > 0 && count <= handle->chunk_keys) {
    if (integers && array->item_size == 8 && (array->flags & plain) == plain)
      result = run_in_place(handle, operation, array);
    else if ((integers || text_or_objects) && count <= SHORT_BATCH)
      result = run_as_list(handle, operation, keys);
  }
  Py_DECREF(capsule);
  return result;
}
