#include "python/arrays.hpp"

#include <algorithm>
#include <array>

#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "biotope/error.hpp"
#include "biotope/table_view.hpp"

namespace biotope::python {
namespace {

/// In the order of `Type`.
constexpr auto kDtypes = std::apply(
    [](auto... types) { return std::array{nb::dtype<decltype(types)>()...}; }, ColumnTypes{});

/// A view that says whether its bytes are booleans.
struct Column : ColumnView {
  bool boolean = false;

  [[nodiscard]] nb::dlpack::dtype dtype() const {
    return boolean ? nb::dtype<bool>() : kDtypes[static_cast<size_t>(type)];
  }
};

/// As NumPy's array interface writes it.
std::string typestr(const Column& column) {
  const char kind = "iuf???b"[column.dtype().code];
  return std::string{'<', kind} + std::to_string(column.dtype().bits / 8);
}

/// The array holds a view of its own, and so the memory.
template <class... Access>
nb::object export_as(const Column& column) {
  const nb::capsule owner(new ColumnView(column),
                          [](void* view) noexcept { delete static_cast<ColumnView*>(view); });
  const std::vector<size_t> shape(column.shape.begin(), column.shape.end());
  const bool on_host = column.device == ArrayView::kHost;
  return nb::ndarray<nb::array_api, Access...>(
             const_cast<void*>(column.pointer), shape.size(), shape.data(), owner,
             column.strides.data(), column.dtype(),
             on_host ? nb::device::cpu::value : nb::device::cuda::value,
             on_host ? 0 : column.device)
      .cast();
}

nb::object export_array(const Column& column) {
  column.require_fresh();
  return column.writable ? export_as<>(column) : export_as<nb::ro>(column);
}

int get_buffer(PyObject* self, Py_buffer* buffer, int flags) {
  buffer->obj = nullptr;
  // Called through Python, so that an exception is translated.
  const auto array = nb::steal(PyObject_CallMethod(self, "_array", nullptr));
  return array.is_valid() ? PyObject_GetBuffer(array.ptr(), buffer, flags) : -1;
}

/// Takes in the rows that pad each plane, which leaves no gaps.
Column padded(Column column) {
  if (column.shape.size() == 2) column.rows = column.shape[0] = column.strides[1];
  return column;
}

}  // namespace

ArrayView view_of(const std::string& name, const Array& array) {
  const auto* found = std::ranges::find(
      kDtypes, array.dtype() == nb::dtype<bool>() ? nb::dtype<uint8_t>() : array.dtype());
  if (found == kDtypes.end()) throw InputError(name + " has a type that no column has");
  const bool on_host = array.device_type() == nb::device::cpu::value;
  return {.type = static_cast<Type>(found - kDtypes.begin()),
          .shape = {array.shape_ptr(), array.shape_ptr() + array.ndim()},
          .strides = {array.stride_ptr(), array.stride_ptr() + array.ndim()},
          .device = on_host ? ArrayView::kHost : array.device_id(),
          .pointer = array.data()};
}

void bind_views(nb::module_& module) {
  using Rows = nb::ndarray<nb::c_contig, nb::device::cpu>;
  static PyType_Slot slots[] = {{Py_bf_getbuffer, reinterpret_cast<void*>(get_buffer)}, {}};

  nb::class_<ColumnView>(module, "ColumnView").def_ro("name", &ColumnView::name);
  nb::class_<TableView>(module, "TableView")
      .def_ro("name", &TableView::name)
      .def_ro("columns", &TableView::columns)
      .def("column", &TableView::column, nb::rv_policy::copy);

  nb::class_<Column, ColumnView>(module, "Column", nb::type_slots(slots))
      .def("__init__", [](Column* self, const ColumnView& view,
                          bool boolean) { new (self) Column{view, boolean}; })
      .def_ro("rows", &Column::rows)
      .def_ro("writable", &Column::writable)
      .def_ro("labels", &Column::labels)
      .def_prop_ro("stale", &Column::stale)
      .def_ro("_shape", &Column::shape)
      .def_ro("_strides", &Column::strides)
      .def_ro("_device", &Column::device)
      .def_prop_ro("_pointer",
                   [](const Column& self) {
                     self.require_fresh();
                     return reinterpret_cast<uintptr_t>(self.pointer);
                   })
      .def_prop_ro("_typestr", typestr)
      .def("_array", export_array)
      .def("_padded", padded)
      .def("_used_on",
           [](const Column& self, uintptr_t stream) { self.used_on(to_stream(stream)); })
      .def("_copy_to",
           [](const Column& self, const Rows& rows) { self.copy_to_host(self.type, rows.data()); })
      .def("_copy_from", [](const Column& self, const Rows& rows) {
        self.copy_from_host(self.type, rows.data());
      });
}

}  // namespace biotope::python
