/* The module, and the functions that Python calls on it. */
#include "native.h"

static PyMethodDef functions[] = {
    {"find_functions", find_functions, METH_O, NULL},
    {"new_filter_class", new_filter_class, METH_NOARGS, NULL},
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
  if (keys_init_module() < 0 || lock_init_module() < 0) return NULL;
  PyObject *module = PyModule_Create(&definition);
  if (module && handle_init_module(module) < 0) Py_CLEAR(module);
  return module;
}
