/* The part of a handle that C needs: the filter, the library's functions and the writers' lock. */
#include "native.h"

static const char LIBRARY_CAPSULE[] = "ohbf._native.library";

PyTypeObject *handle_type;

static void *find_function(PyObject *address_of, const char *name) {
  PyObject *number = PyObject_CallFunction(address_of, "s", name);
  void *address = number ? PyLong_AsVoidPtr(number) : NULL;
  Py_XDECREF(number);
  return address;
}

static void free_functions(PyObject *capsule) {
  PyMem_Free(PyCapsule_GetPointer(capsule, LIBRARY_CAPSULE));
}

PyObject *find_functions(PyObject *Py_UNUSED(module), PyObject *address_of) {
  struct library found;
#define FIND(name)                                                                                 \
  if (!(found.name = (__typeof__(name) *)find_function(address_of, #name))) return NULL;
  LIBRARY_FUNCTIONS(FIND)
#undef FIND
  struct library *kept = PyMem_Malloc(sizeof found);
  if (!kept) return PyErr_NoMemory();
  *kept = found;
  PyObject *capsule = PyCapsule_New(kept, LIBRARY_CAPSULE, free_functions);
  if (!capsule) PyMem_Free(kept);
  return capsule;
}

int raise_status(struct handle *handle, ohbf_status status) {
  PyObject *error = PyObject_CallMethod((PyObject *)handle, "error", "i", status);
  if (error) PyErr_SetObject((PyObject *)Py_TYPE(error), error);
  Py_XDECREF(error);
  return -1;
}

/* attach(functions, filter, few_keys, chunk_keys, chunk_bytes) lets C make calls on the filter. */
static PyObject *handle_attach(PyObject *self, PyObject *arguments) {
  struct handle *handle = (struct handle *)self;
  PyObject *capsule;
  unsigned long long filter;
  if (!PyArg_ParseTuple(arguments, "OKIII", &capsule, &filter, &handle->few_keys,
                        &handle->chunk_keys, &handle->chunk_bytes))
    return NULL;
  if (handle->filter) return PyErr_Format(PyExc_TypeError, "the handle is already attached");
  if (!(handle->library = PyCapsule_GetPointer(capsule, LIBRARY_CAPSULE))) return NULL;
  handle->library_owner = Py_NewRef(capsule);
  handle->filter = (ohbf_filter *)(uintptr_t)filter;
  return Py_NewRef(Py_None);
}

static int append_answers(PyObject *bytearray, const struct answers *answers) {
  Py_ssize_t before = PyByteArray_Size(bytearray);
  if (PyByteArray_Resize(bytearray, before + (Py_ssize_t)answers->count) < 0) return -1;
  memcpy(PyByteArray_AsString(bytearray) + before, answers->data, answers->count);
  return 0;
}

/* feed(operation, keys, bytearray) runs a batch, and appends its answers even if it fails. */
static PyObject *handle_feed(PyObject *self, PyObject *arguments) {
  struct handle *handle = (struct handle *)self;
  int operation;
  PyObject *keys, *bytearray;
  if (!PyArg_ParseTuple(arguments, "iOY", &operation, &keys, &bytearray)) return NULL;
  if (!handle->filter) return PyErr_Format(PyExc_TypeError, "the handle is not attached");

  struct answers answers;
  answers_init(&answers);
  int status = feed_iterable(handle, (enum operation)operation, keys, &answers);
  if (append_answers(bytearray, &answers) < 0) status = -1;
  answers_destroy(&answers);
  return status < 0 ? NULL : Py_NewRef(Py_None);
}

/* The lock lies inside the handle, so the handle itself is what `with handle.lock` enters. */
static PyObject *handle_get_lock(PyObject *self, void *Py_UNUSED(closure)) {
  return Py_NewRef(((struct handle *)self)->concurrent ? Py_None : self);
}

static PyObject *handle_enter(PyObject *self, PyObject *Py_UNUSED(nothing)) {
  return lock_acquire(&((struct handle *)self)->lock) < 0 ? NULL : Py_NewRef(Py_None);
}

static PyObject *handle_exit(PyObject *self, PyObject *Py_UNUSED(exception)) {
  lock_release(&((struct handle *)self)->lock);
  return Py_NewRef(Py_None);
}

static void handle_dealloc(PyObject *self) {
  struct handle *handle = (struct handle *)self;
  PyTypeObject *type = Py_TYPE(self);
  lock_destroy(&handle->lock);
  Py_XDECREF(handle->library_owner);
  Py_XDECREF(handle->viewed);
  ((freefunc)PyType_GetSlot(type, Py_tp_free))(self);
  Py_DECREF(type);
}

static PyMethodDef methods[] = {
    {"attach", handle_attach, METH_VARARGS, NULL},
    {"feed", handle_feed, METH_VARARGS, NULL},
    {"__enter__", handle_enter, METH_NOARGS, NULL},
    {"__exit__", handle_exit, METH_VARARGS, NULL},
    {0},
};

static PyMemberDef members[] = {
    {"closed", T_BOOL, offsetof(struct handle, closed), 0, NULL},
    {"concurrent", T_BOOL, offsetof(struct handle, concurrent), 0, NULL},
    {"viewed", T_OBJECT, offsetof(struct handle, viewed), 0, NULL},
    {0},
};

static PyGetSetDef properties[] = {{.name = "lock", .get = handle_get_lock}, {0}};

static PyType_Slot slots[] = {
    {Py_tp_dealloc, handle_dealloc},
    {Py_tp_methods, methods},
    {Py_tp_members, members},
    {Py_tp_getset, properties},
    {0},
};

static PyType_Spec spec = {
    .name = "ohbf._native.HandleBase",
    .basicsize = sizeof(struct handle),
    .flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE,
    .slots = slots,
};

int handle_init_module(PyObject *module) {
  if (!handle_type && !(handle_type = (PyTypeObject *)PyType_FromSpec(&spec))) return -1;
  return PyModule_AddType(module, handle_type);
}
