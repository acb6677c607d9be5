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

static PyObject *mask_of(const bool *answers, size_t count) {
  PyObject *length = PyLong_FromSize_t(count);
  PyObject *mask = length ? PyObject_CallFunctionObjArgs(empty, length, bool_dtype, NULL) : NULL;
  Py_XDECREF(length);
  const struct array *array;
  PyObject *capsule = mask ? describe(mask, &array) : NULL;
  if (capsule)
    memcpy(array->data, answers, count);
  else
    Py_CLEAR(mask);
  Py_XDECREF(capsule);
  return mask;
}

static int feed_as_list(struct batch *batch, PyObject *keys) {
  PyObject *list = PyObject_CallMethod(keys, "tolist", NULL);
  int status = list ? feed_sequence(batch, list) : -1;
  Py_XDECREF(list);
  return status;
}

PyObject *run_small_array(struct batch *batch, PyObject *keys) {
  if ((PyObject *)Py_TYPE(keys) != ndarray) return NULL;
  const struct array *array;
  PyObject *capsule = describe(keys, &array), *result = NULL;
  if (!capsule) return NULL;
  size_t count = array->dimensions == 1 ? (size_t)array->shape[0] : 0;
  int plain = CONTIGUOUS | ALIGNED | NATIVE_BYTE_ORDER;
  bool integers = array->kind == 'i' || array->kind == 'u';
  bool text_or_objects = array->kind == 'S' || array->kind == 'U' || array->kind == 'O';
  if (count > 0 && count <= batch->filter->chunk_keys) {
    if (integers && array->item_size == 8 && (array->flags & plain) == plain)
      result = finish_batch(batch, feed_integers(batch, array->data, count), mask_of);
    else if ((integers || text_or_objects) && count <= SHORT_BATCH)
      result = finish_batch(batch, feed_as_list(batch, keys), mask_of);
  }
  Py_DECREF(capsule);
  return result;
}
