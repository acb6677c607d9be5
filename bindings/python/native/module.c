/* The module, and the functions that Python calls on it. */
#include "native.h"

static PyObject *module_catch_up(PyObject *Py_UNUSED(module), PyObject *arguments) {
  struct filter *filter;
  if (!PyArg_ParseTuple(arguments, "O!", filter_type, &filter) || catch_up(filter) < 0) return NULL;
  return Py_NewRef(Py_None);
}

static PyMethodDef functions[] = {
    {"accelerate", accelerate, METH_O, NULL},
    {"attach", attach, METH_VARARGS, NULL},
    {"catch_up", module_catch_up, METH_VARARGS, NULL},
    {"connect", connect_library, METH_VARARGS, NULL},
    {"detach", detach, METH_VARARGS, NULL},
    {"feed", feed, METH_VARARGS, NULL},
    {"pause", pause_filter, METH_VARARGS, NULL},
    {"use_numpy", use_numpy, METH_O, NULL},
    {0},
};

static PyModuleDef definition = {
    PyModuleDef_HEAD_INIT,
    .m_name = "ohbf._native",
    .m_size = -1,
    .m_methods = functions,
};

PyMODINIT_FUNC PyInit__native(void) {
  if (keys_init_module() < 0) return NULL;
  PyObject *module = PyModule_Create(&definition);
  if (module && filter_init_module(module) < 0) Py_CLEAR(module);
  return module;
}
