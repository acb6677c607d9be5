/* Reads Python objects as keys. What a key may be is decided by key_bytes in _keys.py: only the
 * commonest types are read here, and all others, with every refusal, are left to it. */
#include "native.h"

PyCFunction str_isascii;

/* The stable ABI has no test for ASCII, but it does hand out the C function behind a method. */
int keys_init_module(void) {
  PyObject *text = PyUnicode_FromString("");
  PyObject *method = text ? PyObject_GetAttrString(text, "isascii") : NULL;
  Py_XDECREF(text);
  if (!method) return -1;
  if (PyCFunction_Check(method) && PyCFunction_GetFlags(method) == METH_NOARGS)
    str_isascii = PyCFunction_GetFunction(method);
  Py_DECREF(method);
  if (str_isascii) return 0;
  PyErr_SetString(PyExc_ImportError, "this Python's str.isascii is not a plain C function");
  return -1;
}

int convert_key(PyObject *object, struct key *key) {
  *key = (struct key){0};
  if (PyLong_CheckExact(object)) {
    /* Where a long has 64 bits, this is the quick way to an int of 2**63 or more. */
    key->integer = PyLong_AsUnsignedLong(object);
    if (!PyErr_Occurred()) return 0;
    PyErr_Clear();
  }
  key->copy = PyUnicode_Check(object)
                  ? PyUnicode_AsUTF8String(object)
                  : PyObject_CallFunctionObjArgs(library.key_bytes, object, NULL);
  if (key->copy && PyBytes_AsStringAndSize(key->copy, (char **)&key->data, &key->size) == 0)
    return 0;
  Py_CLEAR(key->copy);
  return -1;
}
