/* The library's functions, and its errors as exceptions. */
#include "native.h"

struct library library;

static void *find_function(PyObject *address_of, const char *name) {
  PyObject *number = PyObject_CallFunction(address_of, "s", name);
  void *address = number ? PyLong_AsVoidPtr(number) : NULL;
  Py_XDECREF(number);
  return address;
}

PyObject *connect_library(PyObject *Py_UNUSED(module), PyObject *arguments) {
  struct library found;
  PyObject *address_of;
  if (!PyArg_ParseTuple(arguments, "OOO", &address_of, &found.error, &found.key_bytes)) return NULL;
#define FIND(name)                                                                                 \
  if (!(found.name = (__typeof__(name) *)find_function(address_of, #name))) return NULL;
  LIBRARY_FUNCTIONS(FIND)
#undef FIND
  Py_INCREF(found.error);
  Py_INCREF(found.key_bytes);
  library = found;
  return Py_NewRef(Py_None);
}

PyObject *make_error(ohbf_status status) {
  return status == RAISED ? NULL : PyObject_CallFunction(library.error, "i", status);
}

int raise_status(ohbf_status status) {
  PyObject *error = make_error(status);
  if (error) PyErr_SetObject((PyObject *)Py_TYPE(error), error);
  Py_XDECREF(error);
  return -1;
}
