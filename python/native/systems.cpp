// Systems that are written in Python. They run on the engine's threads, one at a time.
#include <fmt/core.h>

#include "bindings.hpp"
#include "columns.hpp"
#include "core/reader.hpp"
#include "reading.hpp"
#include "world/state.hpp"

namespace corrie::python {
namespace {

thread_local int systems_running = 0;

// What Python holds in place of a Tick. It may keep this for ever, and the tick for one call.
struct TickLoan {
  Tick* lent = nullptr;
  std::shared_ptr<const std::vector<std::string>> with, without;

  [[nodiscard]] Tick& tick() const {
    if (lent == nullptr) throw Error("this tick is over; use it only while its system runs");
    return *lent;
  }
  [[nodiscard]] const Schema& schema() const { return tick().world().entities().schema(); }
  [[nodiscard]] Query rows() const { return narrowed(tick().query(), schema(), *with, *without); }
};

// The engine may drop the last copy of a system on any thread.
std::shared_ptr<const nb::object> share_object(nb::object object) {
  return {new nb::object(std::move(object)), [](nb::object* kept) {
            const nb::gil_scoped_acquire gil;
            if (!gil) kept->release();
            delete kept;
          }};
}

void run_in_python(const nb::object& run, TickLoan loan) {
  const nb::gil_scoped_acquire gil;
  if (!gil) throw Error("Python has shut down");
  const nb::object held = nb::cast(std::move(loan));
  struct Recall {
    TickLoan& loan;

    ~Recall() {
      loan.lent = nullptr;
      --systems_running;
    }
  };
  const Recall recall = {nb::cast<TickLoan&>(held)};
  ++systems_running;
  run(held);
}

std::vector<std::string> texts_in(const Reader& list) {
  std::vector<std::string> texts;
  for (const Reader& item : list.items()) texts.push_back(item.string());
  return texts;
}

void add_python_system(SharedScene& self, nb::handle description, nb::object run) {
  const Value table = from_python(description);
  const Reader keys(table, "a system");
  System system = {.name = keys["name"].string(),
                   .reads = texts_in(keys["reads"]),
                   .writes = texts_in(keys["writes"]),
                   .after = texts_in(keys["after"]),
                   .before = texts_in(keys["before"]),
                   .realms = texts_in(keys["realms"]),
                   .tags = texts_in(keys["tags"])};
  std::vector<std::string> with = system.reads;
  with.insert(with.end(), system.writes.begin(), system.writes.end());
  const TickLoan blank = {
      .with = std::make_shared<const std::vector<std::string>>(std::move(with)),
      .without = std::make_shared<const std::vector<std::string>>(texts_in(keys["without"]))};
  system.run = [blank, kept = share_object(std::move(run))](Tick& tick) {
    run_in_python(*kept, {&tick, blank.with, blank.without});
  };
  self.use([&](BuiltScene& scene) {
    if (std::ranges::count(system.writes, "flavour") > 0) {
      throw Error(R"(a system cannot write "flavour"; change it with the command set)");
    }
    // A name that is no component's is refused now, and not in the middle of a tick.
    const World& world = scene.world;
    const Schema& schema = world.entities().schema();
    static_cast<void>(narrowed(world.realm().query(), schema, *blank.with, *blank.without).count());
    scene.world.add_system(system);
  });
}

// The log could not be run without it, so the history begins again.
void remove_python_system(SharedScene& self, const std::string& name) {
  self.use([&](BuiltScene& scene) {
    WorldState& state = state_of(scene.world);
    const Scheduler before = std::exchange(state.population.scheduler, {});
    for (const detail::Declared& each : before.systems()) {
      if (each.system.name != name) scene.world.add_system(each.system);
    }
    state.history = {state.history.options};
  });
}

// If any is refused, none is written.
void write_columns(const TickLoan& loan, const std::vector<std::string>& names,
                   const std::vector<ArrayIn<std::uint8_t>>& columns) {
  const Query query = loan.rows();
  for (const bool checked_all : {false, true}) {
    for (std::size_t at = 0; at < names.size(); ++at) {
      const PackedRow row(*loan.schema()[names[at]].type);
      const std::span bytes(columns.at(at).data(), columns.at(at).size());
      checked_all ? row.scatter(query, bytes) : row.check(query, bytes, loan.tick().flavours());
    }
  }
}

void spawn_later(const TickLoan& loan, const std::string& name, const ArrayIn<double>& positions) {
  Tick& tick = loan.tick();
  const FlavourId flavour = tick.flavours()[name];
  const double far = type_of<Position>()->fields.front().range.max;
  const Bounds bounds =
      tick.here().entity_bounds().value_or(Bounds{{-far, -far, -far}, {far, far, far}});
  for (std::size_t at = 0; at + 2 < positions.size(); at += 3) {
    const Vec3 place = {positions.data()[at], positions.data()[at + 1], positions.data()[at + 2]};
    if (!bounds.contains(place)) {
      throw Error(fmt::format("cannot spawn at [{}, {}, {}], which is outside realm {}", place.x,
                              place.y, place.z, quote(tick.here().name())));
    }
    tick.flavours().spawn(tick.later(), flavour, place);
  }
}

void destroy_later(const TickLoan& loan, const ArrayIn<std::int64_t>& ids) {
  Tick& tick = loan.tick();
  for (const std::int64_t id : std::span(ids.data(), ids.size())) {
    const Entity entity(static_cast<std::uint64_t>(id));
    if (tick.alive(entity)) tick.later().destroy(entity);
  }
}

}  // namespace

bool in_system() {
  return systems_running > 0;
}

void bind_systems(nb::module_& module, nb::class_<SharedScene>& world) {
  world.def("add_system", add_python_system).def("remove_system", remove_python_system);
  nb::class_<TickLoan> type(module, "Tick");
  type.def("write", write_columns).def("spawn", spawn_later).def("destroy", destroy_later);
  type.def("facts", [](const TickLoan& self) {
    Tick& tick = self.tick();
    return nb::make_tuple(tick.number(), tick.seconds(), tick.here().name(), tick.dice().bits());
  });
  type.def("read", [](const TickLoan& self) {
    return to_python(read_columns(self.rows(), self.schema(), *self.with));
  });
  // A request is read first, since that may run Python, which could end the loan.
  type.def("layer", [](const TickLoan& self, nb::handle request) {
    const Value keys = from_python(request);
    return to_python(read_named_layer(self.tick().here(), keys));
  });
  type.def("raycast", [](const TickLoan& self, nb::handle request) {
    const Value keys = from_python(request);
    return to_python(cast_named_ray(self.tick().here(), keys));
  });
}

}  // namespace corrie::python
