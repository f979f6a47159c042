// Calls a model's function on a list of Python arrays, which is many times quicker than ctypes.
//
// _build.py compiles this where the package runs. Python's headers are often not installed there,
// so it declares the little that it needs of the stable ABI, which is the same from 3.11 on.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

// NOLINTBEGIN(readability-identifier-naming): Python's names.
extern "C" {
struct PyObject;
struct PyThreadState;
struct Py_buffer {
  void* buf;
  PyObject* obj;
  ptrdiff_t len, itemsize;
  int readonly, ndim;
  char* format;
  ptrdiff_t *shape, *strides, *suboffsets;
  void* internal;
};
struct PyMethodDef {
  const char* ml_name;
  PyObject* (*ml_meth)(PyObject*, PyObject*);
  int ml_flags;
  const char* ml_doc;
};
constexpr int METH_O = 8, PyBUF_ND = 8;

void Py_DecRef(PyObject*);
void PyBuffer_Release(Py_buffer*);
PyObject* PyCFunction_NewEx(PyMethodDef*, PyObject* self, PyObject* module);
void PyErr_Clear();
void PyEval_RestoreThread(PyThreadState*);
PyThreadState* PyEval_SaveThread();
PyObject* PyList_GetItem(PyObject*, ptrdiff_t);
PyObject* PyList_New(ptrdiff_t);
int PyList_SetItem(PyObject*, ptrdiff_t, PyObject*);
void* PyLong_AsVoidPtr(PyObject*);
PyObject* PyLong_FromLongLong(long long);  // NOLINT(google-runtime-int)
PyObject* PyObject_CallFunction(PyObject*, const char* format, ...);
PyObject* PyObject_CallObject(PyObject*, PyObject* args);
PyObject* PyObject_GetAttr(PyObject*, PyObject* name);
int PyObject_GetBuffer(PyObject*, Py_buffer*, int flags);
PyObject* PyObject_Type(PyObject*);
int PySet_Contains(PyObject*, PyObject*);
PyObject* PyTuple_GetItem(PyObject*, ptrdiff_t);
PyObject* PyTuple_New(ptrdiff_t);
int PyTuple_SetItem(PyObject*, ptrdiff_t, PyObject*);
}
// NOLINTEND(readability-identifier-naming)

namespace {

struct Release {
  void operator()(PyObject* object) const { Py_DecRef(object); }
};
using Owned = std::unique_ptr<PyObject, Release>;

// The C interface's NAME_extent, and the start of its NAME_array_info.
struct Extent {
  size_t length = SIZE_MAX;
  const int64_t* dims = nullptr;
};
struct ArrayInfo {
  const char* name;
  const char* type;
  size_t rank;
  const int64_t* dims;
};

// _instance.py has these two as well.
struct Argument {
  PyObject* dtype;
  size_t rank;
  const int64_t* dims;  // Null if the model itself checks them.
};

struct Plan {
  int (*run)(void*, void* const*, size_t, void* const*, size_t);
  void* instance;
  const Argument* args;
  size_t num_args;
  PyObject* results;  // A list of what `empty` takes for each.
  size_t num_results;
  PyObject* empty;
  PyObject* plain_types;  // A set of those whose instances mean nothing more than their buffers.
  PyObject* dtype_name;
  PyObject* convert;  // Takes any other value and its position, and returns an array or raises.
  PyObject* fail;     // Raises.
  // Null unless the model has sizes that are chosen at run time.
  int (*fit_sizes)(void*, Extent*, size_t);
  const ArrayInfo* (*result_info_of)(void*, size_t);
};

// The memory of arrays, which stays where it is while this lasts.
class Buffers {
 public:
  explicit Buffers(size_t count) {
    views_.reserve(count);
    pointers_.reserve(count);
  }
  Buffers(const Buffers&) = delete;
  Buffers& operator=(const Buffers&) = delete;
  ~Buffers() {
    for (Py_buffer& view : views_) PyBuffer_Release(&view);
  }

  // Fails, with Python's error set, unless the array is dense and row-major.
  bool Add(PyObject* array) {
    if (array == nullptr) return false;
    if (PyObject_GetBuffer(array, &views_.emplace_back(), PyBUF_ND) != 0) {
      views_.pop_back();
      return false;
    }
    pointers_.push_back(views_.back().buf);
    return true;
  }

  bool AddIfItFits(PyObject* value, const Argument& wanted, const Plan& plan) {
    if (PySet_Contains(plan.plain_types, Owned(PyObject_Type(value)).get()) != 1 ||
        Owned(PyObject_GetAttr(value, plan.dtype_name)).get() != wanted.dtype || !Add(value)) {
      PyErr_Clear();
      return false;
    }
    Py_buffer& view = views_.back();
    if (reinterpret_cast<uintptr_t>(view.buf) % view.itemsize == 0 &&
        static_cast<size_t>(view.ndim) == wanted.rank &&
        (wanted.dims == nullptr || std::equal(view.shape, view.shape + view.ndim, wanted.dims)))
      return true;
    PyBuffer_Release(&view);
    views_.pop_back();
    pointers_.pop_back();
    return false;
  }

  // Sets the model's sizes from the shapes of the arguments, which are all that it has so far.
  int FitSizes(const Plan& plan) const {
    std::vector<int64_t> dims;
    for (const Py_buffer& view : views_)
      dims.insert(dims.end(), view.shape, view.shape + view.ndim);
    std::vector<Extent> extents(plan.num_args + plan.num_results);
    const int64_t* next = dims.data();
    for (size_t i = 0; i < views_.size(); next += views_[i++].ndim) extents[i].dims = next;
    return plan.fit_sizes(plan.instance, extents.data(), extents.size());
  }

  void* const* pointers() const { return pointers_.data(); }

 private:
  std::vector<Py_buffer> views_;
  std::vector<void*> pointers_;
};

PyObject* NewResult(const Plan& plan, ptrdiff_t position) {
  PyObject* shape_and_type = PyList_GetItem(plan.results, position);
  if (plan.fit_sizes == nullptr) return PyObject_CallObject(plan.empty, shape_and_type);
  const ArrayInfo& info = *plan.result_info_of(plan.instance, position);
  const Owned shape(PyTuple_New(static_cast<ptrdiff_t>(info.rank)));
  if (shape == nullptr) return nullptr;
  for (ptrdiff_t axis = 0; axis < static_cast<ptrdiff_t>(info.rank); ++axis) {
    PyObject* dim = PyLong_FromLongLong(info.dims[axis]);
    if (dim == nullptr) return nullptr;
    PyTuple_SetItem(shape.get(), axis, dim);
  }
  return PyObject_CallFunction(plan.empty, "OO", shape.get(), PyTuple_GetItem(shape_and_type, 1));
}

// `self` is a tuple that starts with the address of a Plan.
PyObject* Call(PyObject* self, PyObject* values) {
  const Plan& plan = *static_cast<const Plan*>(PyLong_AsVoidPtr(PyTuple_GetItem(self, 0)));
  Buffers buffers(plan.num_args + plan.num_results);
  for (ptrdiff_t i = 0; i < static_cast<ptrdiff_t>(plan.num_args); ++i) {
    PyObject* value = PyList_GetItem(values, i);
    if (value == nullptr) return nullptr;
    if (buffers.AddIfItFits(value, plan.args[i], plan)) continue;
    if (!buffers.Add(Owned(PyObject_CallFunction(plan.convert, "On", value, i)).get()))
      return nullptr;
  }
  if (const int status = plan.fit_sizes != nullptr ? buffers.FitSizes(plan) : 0)
    return PyObject_CallFunction(plan.fail, "i", status);
  Owned results(PyList_New(static_cast<ptrdiff_t>(plan.num_results)));
  for (ptrdiff_t i = 0; results != nullptr && i < static_cast<ptrdiff_t>(plan.num_results); ++i) {
    Owned result(NewResult(plan, i));
    if (!buffers.Add(result.get())) return nullptr;
    PyList_SetItem(results.get(), i, result.release());
  }
  if (results == nullptr) return nullptr;

  PyThreadState* thread = PyEval_SaveThread();
  const int status = plan.run(plan.instance, buffers.pointers(), plan.num_args,
                              buffers.pointers() + plan.num_args, plan.num_results);
  PyEval_RestoreThread(thread);
  return status == 0 ? results.release() : PyObject_CallFunction(plan.fail, "i", status);
}

PyMethodDef call_method = {"call", Call, METH_O, nullptr};

}  // namespace

extern "C" PyObject* MakeCaller(PyObject* self) {
  return PyCFunction_NewEx(&call_method, self, nullptr);
}
