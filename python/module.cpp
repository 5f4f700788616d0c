// biotope._core: include/biotope as it is. python/biotope gives it a Python manner.
#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include "biotope/biotope.hpp"
#include "python/arrays.hpp"

namespace biotope::python {
namespace {

using Path = std::filesystem::path;
using Names = std::vector<std::string>;
using WithoutGil = nb::call_guard<nb::gil_scoped_release>;

void bind_errors(nb::module_& module) {
  const nb::exception<Error> error(module, "Error");
  const nb::exception<InputError> input(module, "InputError",
                                        nb::make_tuple(error, nb::handle(PyExc_ValueError)));
  const nb::exception<RunError> run(module, "RunError",
                                    nb::make_tuple(error, nb::handle(PyExc_RuntimeError)));
  const nb::exception<DeviceLost> lost(module, "DeviceLost", run);
}

void open(Simulation* self, const Path& source, const std::map<std::string, std::string>& settings,
          const std::string& backend, int device, int threads,
          const std::map<std::string, Array>& columns, const Names& species) {
  Options options{.settings = settings, .backend = backend, .device = device, .threads = threads};
  if (!columns.empty()) {
    ParticleArrays& particles = options.particles.emplace(ParticleArrays{.species = species});
    for (const auto& [name, array] : columns) particles.columns[name] = view_of(name, array);
  }
  const nb::gil_scoped_release release;
  new (self) Simulation(source.string(), options);
}

void advance(Simulation& self, uint64_t steps, const nb::object& progress) {
  const nb::gil_scoped_release release;
  self.advance(steps, [&](uint64_t done) {
    const nb::gil_scoped_acquire acquire;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    if (!progress.is_none()) progress(done);
  });
}

nb::dict metrics(const Simulation& self) {
  Metrics measured;
  {
    const nb::gil_scoped_release release;
    measured = self.metrics();
  }
  nb::dict named;
  for (const Metric& metric : measured) named[metric.name.c_str()] = metric.value;
  return named;
}

nb::bytes render(Simulation& self, int width, int height, const std::string& quality,
                 int supersampling, bool no_interop, double seconds) {
  Image image;
  {
    const nb::gil_scoped_release release;
    image = self.render(width, height, {quality, supersampling, no_interop}, seconds);
  }
  return nb::bytes(image.bytes.data(), image.bytes.size());
}

nb::bytes encode_png(int width, int height, const nb::bytes& pixels) {
  const auto* first = static_cast<const uint8_t*>(pixels.data());
  const std::string png = to_png({width, height, {first, first + pixels.size()}});
  return nb::bytes(png.data(), png.size());
}

void act(Simulation& self, const std::string& group, const Array& actions,
         const std::optional<Array>& controlled, uintptr_t stream) {
  std::optional<ArrayView> flags;
  if (controlled) flags = view_of("controlled", *controlled);
  const ArrayView values = view_of("actions", actions);
  const nb::gil_scoped_release release;
  self.act(group, values, flags, to_stream(stream));
}

void bind_simulation(nb::module_& module) {
  nb::class_<AgentGroup>(module, "AgentGroup")
      .def_ro("name", &AgentGroup::name)
      .def_ro("senses", &AgentGroup::senses)
      .def_ro("actions", &AgentGroup::actions)
      .def_ro("least_action", &AgentGroup::least_action)
      .def_ro("most_action", &AgentGroup::most_action);

  const auto export_to = [](const Simulation& self, const Path& path, const std::string& table,
                            uint64_t generation) { self.export_to(path, {table, generation}); };
  const auto record = [](Simulation& self, const Path& folder, bool force, uint64_t keep,
                         bool phylogeny,
                         uint64_t until) { self.record(folder, {force, keep, phylogeny, until}); };
  nb::class_<Simulation>(module, "Simulation")
      .def("__init__", open)
      .def("advance", advance, nb::arg(), nb::arg().none())
      .def("step", &Simulation::step, WithoutGil())
      .def("time", &Simulation::time, WithoutGil())
      .def("metrics", metrics)
      .def("digest", &Simulation::digest, WithoutGil())
      .def("world", &Simulation::world, WithoutGil())
      .def("backend", &Simulation::backend)
      .def("device_name", &Simulation::device_name)
      .def("get", &Simulation::get, WithoutGil())
      .def("set", &Simulation::set, WithoutGil())
      .def("take_notices", &Simulation::take_notices, WithoutGil())
      .def("save", &Simulation::save, WithoutGil())
      .def("export_to", export_to, WithoutGil())
      .def("record", record, WithoutGil())
      .def("finish_recording", &Simulation::finish_recording, WithoutGil())
      .def("render", render)
      .def("table_names", &Simulation::table_names, WithoutGil())
      .def("table", &Simulation::table, WithoutGil())
      .def("begin_edit", &Simulation::begin_edit, WithoutGil())
      .def("end_edit", &Simulation::end_edit, WithoutGil())
      .def("agent_groups", &Simulation::agent_groups, WithoutGil())
      .def("observe", &Simulation::observe, WithoutGil())
      .def("brain_actions", &Simulation::brain_actions, WithoutGil())
      .def("act", act, nb::arg(), nb::arg(), nb::arg().none(), nb::arg());
}

}  // namespace
}  // namespace biotope::python

NB_MODULE(_core, module) {  // NOLINT(performance-unnecessary-value-param): nanobind's signature.
  using namespace biotope::python;
  module.attr("version") = BIOTOPE_VERSION;
  module.def("scene_names", biotope::scene_names);
  module.def("encode_png", encode_png);
  bind_errors(module);
  bind_views(module);
  bind_simulation(module);
}
