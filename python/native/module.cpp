#include <cstring>

#include "bindings.hpp"
#include "core/reader.hpp"
#include "pastures.hpp"

namespace corrie::python {
namespace {

using SharedPastures = Guarded<Pastures>;

void make_pastures(SharedPastures* self, const std::vector<SharedScene*>& scenes,
                   nb::handle description) {
  const Value table = from_python(description);
  const Reader keys(table, "the environment");
  std::vector<World> levels;
  for (SharedScene* const scene : scenes) {
    if (scene == nullptr) throw nb::type_error("a level must be a world");
    levels.push_back(scene->use([](const BuiltScene& built) { return built.world; }));
  }
  std::vector<Command> arrivals;
  for (const Reader& item : keys["arrivals"].items()) {
    arrivals.push_back(Command::from(item.value()));
  }
  new (self) SharedPastures(Pastures(std::move(levels), std::move(arrivals),
                                     keys["num_envs"].integer(1, 1 << 24), keys["reach"].int3(),
                                     static_cast<int>(keys["threads"].integer(0, 1024))));
}

nb::object step_pastures(SharedPastures& self, const ArrayIn<std::int64_t>& seeds,
                         const ArrayIn<std::int64_t>& actions) {
  // Another thread could change the arrays once the GIL is released.
  const std::vector own_seeds(seeds.data(), seeds.data() + seeds.size());
  const std::vector own_actions(actions.data(), actions.data() + actions.size());
  std::vector<std::uint8_t> views;
  std::vector<Pastures::Gauges> gauges;
  const auto [count, agents, size] = self.use([&](Pastures& pastures) {
    gauges.resize(pastures.count() * pastures.agents_each());
    views.resize(gauges.size() * pastures.view_bytes());
    pastures.step(own_seeds, own_actions, views, gauges);
    return std::tuple(pastures.count(), pastures.agents_each(), pastures.view_size());
  });
  constexpr std::size_t gauge_count = sizeof(Pastures::Gauges) / sizeof(float);
  std::vector<float> numbers(gauges.size() * gauge_count);
  std::memcpy(numbers.data(), gauges.data(), numbers.size() * sizeof(float));
  return nb::make_tuple(
      to_numpy(std::move(views), {count, agents, Pastures::plane_count, std::size_t(size.x),
                                  std::size_t(size.y), std::size_t(size.z)}),
      to_numpy(std::move(numbers), {count, agents, gauge_count}));
}

void bind_pastures(nb::module_& module) {
  nb::class_<SharedPastures> type(module, "Pastures");
  type.def("__init__", make_pastures).def("step", step_pastures);
  type.attr("GO_ON") = Pastures::go_on;
  type.attr("HOLD") = Pastures::hold;
  type.def("world", [](SharedPastures& self, std::size_t index) {
    return new SharedScene(
        self.use([&](const Pastures& all) { return BuiltScene{{all.world(index)}}; }));
  });
  type.def("resume", [](SharedPastures& self, std::size_t index, SharedScene& scene,
                        const std::vector<std::uint64_t>& ids) {
    const World world = scene.use([](const BuiltScene& built) { return built.world; });
    self.use([&](Pastures& all) {
      all.resume(index, world, std::vector<Entity>(ids.begin(), ids.end()));
    });
  });
  type.def("agents", [](SharedPastures& self, std::size_t index) {
    return to_python(self.use([&](const Pastures& all) { return all.agents(index); }));
  });
}

// A message may quote bytes that are not UTF-8.
void raise_error(const std::exception_ptr& thrown, void* type) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    const std::string_view text = error.what();
    const nb::object message =
        nb::steal(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace"));
    if (message.is_valid()) PyErr_SetObject(static_cast<PyObject*>(type), message.ptr());
  }
}

void bind_all(nb::module_& module) {
  nb::set_leak_warnings(false);  // a world that outlasts the interpreter is no fault of its user's
  PyObject* const error = PyErr_NewExceptionWithDoc(
      "corrie.Error", "Bad input, or a job that failed.", PyExc_Exception, nullptr);
  if (error == nullptr) throw nb::python_error();
  module.attr("Error") = nb::handle(error);
  nb::register_exception_translator(raise_error, error);
  nb::module_::import_("atexit").attr("register")(nb::cpp_function(Excursion::recall_all));
  module.attr("version") = CORRIE_VERSION;
  module.def("suggestion", [](const std::string& unknown, const std::vector<std::string>& known) {
    return suggestion(unknown, Names(known.begin(), known.end()));
  });

  nb::class_<SharedScene> world = bind_world(module);
  bind_reading(world);
  bind_systems(module, world);
  bind_pictures(module, world);
  bind_pastures(module);
}

}  // namespace
}  // namespace corrie::python

// NOLINTNEXTLINE(performance-unnecessary-value-param): the macro declares it
NB_MODULE(_native, module) {
  corrie::python::bind_all(module);
}
