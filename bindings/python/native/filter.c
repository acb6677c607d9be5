/* The class that becomes OneHashBloomFilter once _assembly.py has added the other methods to it.
 *
 * It is the public class itself, not a base of it, because Python's quickest way of calling a C
 * method requires the object's exact class to be the one that defines the method. It has no
 * __new__ of its own, which old pickles rely on.
 *
 * Each method here has a twin in Python, which gets every call that this one does not take: with a
 * hash_fn, a column of keys or the wrong arguments, for example. */
#include "native.h"

struct filter {
  PyObject ob_base;
  struct handle *handle; /* NULL until the filter is initialised, and then never replaced */
  PyObject *weak_references;
};

/* Calls the named method. The values are count positional arguments, and then one for each name
 * in keywords, which is a tuple or NULL. */
static __attribute__((noinline)) PyObject *call_twin(PyObject *self, const char *name,
                                                     PyObject *const *values, Py_ssize_t count,
                                                     PyObject *keywords) {
  PyObject *twin = PyObject_GetAttrString(self, name);
  PyObject *positional = twin ? PyTuple_New(count) : NULL;
  PyObject *named = positional && keywords ? PyDict_New() : NULL;
  bool ready = positional && (named || !keywords);
  for (Py_ssize_t i = 0; ready && i < count; i++)
    PyTuple_SetItem(positional, i, Py_NewRef(values[i]));
  for (Py_ssize_t i = 0; ready && keywords && i < PyTuple_Size(keywords); i++)
    ready = PyDict_SetItem(named, PyTuple_GetItem(keywords, i), values[count + i]) == 0;
  PyObject *result = ready ? PyObject_Call(twin, positional, named) : NULL;
  Py_XDECREF(named);
  Py_XDECREF(positional);
  Py_XDECREF(twin);
  return result;
}

/* Returns the filter's handle if C can serve it, or else NULL with no exception. */
static inline struct handle *attached_handle(PyObject *self) {
  struct handle *handle = ((struct filter *)self)->handle;
  return handle && handle->filter ? handle : NULL;
}

/* Whether a call has exactly one argument, given by position or by this name. */
static inline bool has_one_argument(Py_ssize_t count, PyObject *keywords, const char *name) {
  if (!keywords) return count == 1;
  return count == 0 && PyTuple_Size(keywords) == 1 &&
         PyUnicode_CompareWithASCIIString(PyTuple_GetItem(keywords, 0), name) == 0;
}

static inline __attribute__((always_inline)) PyObject *
single_method(enum operation operation, const char *twin, PyObject *self, PyObject *const *values,
              Py_ssize_t count, PyObject *keywords) {
  struct handle *handle = attached_handle(self);
  if (!handle || !has_one_argument(count, keywords, "key"))
    return call_twin(self, twin, values, count, keywords);
  int answer = call_single(handle, operation, values[0]);
  if (answer < 0) return NULL;
  return Py_NewRef(operation == ADD ? Py_None : answer ? Py_True : Py_False);
}

static PyObject *batch_method(enum operation operation, const char *twin, PyObject *self,
                              PyObject *const *values, Py_ssize_t count, PyObject *keywords) {
  struct handle *handle = attached_handle(self);
  if (handle && !handle->closed && has_one_argument(count, keywords, "keys")) {
    PyObject *keys = values[0];
    if (PyList_CheckExact(keys) || PyTuple_CheckExact(keys))
      return run_iterable(handle, operation, keys);
    PyObject *result = run_small_array(handle, operation, keys);
    if (result || PyErr_Occurred()) return result;
  }
  return call_twin(self, twin, values, count, keywords);
}

#define DEFINE_METHOD(name, body, operation)                                                       \
  static PyObject *filter_##name(PyObject *self, PyObject *const *values, Py_ssize_t count,        \
                                 PyObject *keywords) {                                             \
    return body(operation, "_" #name "_in_python", self, values, count, keywords);                 \
  }

DEFINE_METHOD(add, single_method, ADD)
DEFINE_METHOD(contains, single_method, CONTAINS)
DEFINE_METHOD(test_and_add, single_method, TEST_AND_ADD)
DEFINE_METHOD(remove, single_method, REMOVE)
DEFINE_METHOD(update, batch_method, ADD)
DEFINE_METHOD(contains_many, batch_method, CONTAINS)
DEFINE_METHOD(test_and_add_many, batch_method, TEST_AND_ADD)
DEFINE_METHOD(remove_many, batch_method, REMOVE)

/* What `key in filter` calls. */
static int filter_in(PyObject *self, PyObject *key) {
  struct handle *handle = attached_handle(self);
  if (handle) return call_single(handle, CONTAINS, key);
  PyObject *result = call_twin(self, "_contains_in_python", (PyObject *[]){key}, 1, NULL);
  int answer = result ? PyObject_IsTrue(result) : -1;
  Py_XDECREF(result);
  return answer;
}

static PyObject *filter_get_handle(PyObject *self, void *Py_UNUSED(closure)) {
  PyObject *handle = (PyObject *)((struct filter *)self)->handle;
  if (handle) return Py_NewRef(handle);
  return PyErr_Format(PyExc_AttributeError, "the filter has no '_handle': it is not initialised");
}

/* Calls use the handle without holding a reference to it, so it must never be replaced. */
static int filter_set_handle(PyObject *self, PyObject *handle, void *Py_UNUSED(closure)) {
  struct filter *filter = (struct filter *)self;
  if (filter->handle || !handle || !PyObject_TypeCheck(handle, handle_type)) {
    PyErr_SetString(PyExc_TypeError, "a filter's '_handle' is set once, to a Handle");
    return -1;
  }
  filter->handle = (struct handle *)Py_NewRef(handle);
  return 0;
}

/* A hash_fn that refers to its filter makes a cycle. The collector breaks it at the handle. */
static int filter_traverse(PyObject *self, visitproc visit, void *arg) {
  Py_VISIT(Py_TYPE(self));
  Py_VISIT(((struct filter *)self)->handle);
  return 0;
}

static void filter_dealloc(PyObject *self) {
  struct filter *filter = (struct filter *)self;
  PyTypeObject *type = Py_TYPE(self);
  PyObject_GC_UnTrack(self);
  if (filter->weak_references) PyObject_ClearWeakRefs(self);
  Py_XDECREF((PyObject *)filter->handle);
  ((freefunc)PyType_GetSlot(type, Py_tp_free))(self);
  Py_DECREF(type);
}

/* A test checks that each signature and docstring is the same as its twin's. */
#define METHOD(name, function, flags, parameter, doc)                                              \
  {                                                                                                \
    name, (PyCFunction)(void (*)(void))function, METH_FASTCALL | METH_KEYWORDS | flags,            \
        name "($self, " parameter ")\n--\n\n" doc                                                  \
  }

/* METH_COEXIST lets __contains__ be an ordinary method, which takes a keyword, beside the slot that
 * `in` uses. The others go without, since any extra flag keeps Python from its quickest call. */
static PyMethodDef methods[] = {
    METHOD("add", filter_add, 0, "key", "Add a key."),
    METHOD("__contains__", filter_contains, METH_COEXIST, "key",
           "Whether the key may have been added. Never false for a key that was."),
    METHOD("test_and_add", filter_test_and_add, 0, "key",
           "Add a key, and return whether it was there already."),
    METHOD("remove", filter_remove, 0, "key",
           "Undo one add of a key to a counting filter, and return whether the key was there.\n\n"
           "Removing a key that was never added, but that reads as present, loses other keys."),
    METHOD("update", filter_update, 0, "keys",
           "Add many keys, far faster than a loop does.\n\n"
           "`keys` is any iterable, a NumPy array, or an Arrow, pandas or Polars column or table,\n"
           "whose nulls are skipped. At a bad key it stops, with the earlier keys added."),
    METHOD("contains_many", filter_contains_many, 0, "keys",
           "Return `key in self` for each key, and False for each null.\n\n"
           "For an array or a column the result is a boolean mask of the same library.\n"
           "Otherwise it is a list."),
    METHOD("test_and_add_many", filter_test_and_add_many, 0, "keys",
           "Return `test_and_add` of each key in turn, in the form that `contains_many` does.\n\n"
           "Any exception, Ctrl-C too, stops it with the earlier keys added. Their answers, which\n"
           "asking again would not give, are a list in the exception's `answers`."),
    METHOD("remove_many", filter_remove_many, 0, "keys",
           "Return `remove` of each key in turn, as `test_and_add_many` does for its keys."),
    {0},
};

static PyMemberDef members[] = {
    {"__weaklistoffset__", T_PYSSIZET, offsetof(struct filter, weak_references), READONLY, NULL},
    {0},
};

static PyGetSetDef properties[] = {
    {.name = "_handle", .get = filter_get_handle, .set = filter_set_handle},
    {0},
};

static PyType_Slot slots[] = {
    {Py_tp_dealloc, filter_dealloc},
    {Py_tp_traverse, filter_traverse},
    {Py_tp_methods, methods},
    {Py_tp_members, members},
    {Py_tp_getset, properties},
    {Py_sq_contains, filter_in},
    {0},
};

static PyType_Spec spec = {
    .name = "ohbf.OneHashBloomFilter",
    .basicsize = sizeof(struct filter),
    .flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE | Py_TPFLAGS_HAVE_GC,
    .slots = slots,
};

PyObject *new_filter_class(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(unused)) {
  return PyType_FromSpec(&spec);
}
