/* Reads Python objects as keys. What a key may be is decided by key_bytes in _keys.py: only the
 * commonest types are read here, and all others, with every refusal, are left to it. */
#include "native.h"

ptrdiff_t ascii_offset;

int keys_init_module(void) {
  static const char *const samples[] = {
      "ab", "", "a", "a text that is longer than the header of a str", "é", "aé", "a東", "a😀",
  };
  ptrdiff_t offset = 0;
  bool as_expected = true;
  for (size_t i = 0; i < sizeof samples / sizeof *samples; i++) {
    PyObject *text = PyUnicode_FromString(samples[i]);
    Py_ssize_t size;
    const char *data = text ? PyUnicode_AsUTF8AndSize(text, &size) : NULL;
    if (data) {
      bool is_ascii = size == PyUnicode_GetLength(text);
      if (i == 0) offset = (ptrdiff_t)((uintptr_t)data - (uintptr_t)text);
      as_expected &= is_compact_ascii(text) == is_ascii;
      if (is_ascii)
        as_expected &= (uintptr_t)data == (uintptr_t)text + (uintptr_t)offset &&
                       size == ((const struct str_header *)text)->length;
    }
    Py_XDECREF(text);
    if (!data) return -1;
  }
  ascii_offset = as_expected ? offset : 0;
  return 0;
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
