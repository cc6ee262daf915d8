// Making a world, and all that changes one.
#include <chrono>
#include <cmath>

#include "bindings.hpp"
#include "core/reader.hpp"
#include "formats/document.hpp"
#include "formats/layer_export.hpp"
#include "formats/saved_scene.hpp"
#include "store/load.hpp"
#include "world/realm_keys.hpp"

namespace corrie::python {
namespace {

namespace fs = std::filesystem;

using Heights = nb::ndarray<const double, nb::ndim<2>, nb::c_contig, nb::device::cpu>;

// A source's name, or else a scene whose paths are relative to `folder`.
struct Recipe {
  Value source;
  fs::path folder;
  Value overlays;  // a list, laid over it in turn

  [[nodiscard]] ScenePlan plan() const {
    const auto* const name = source.get_if<std::string>();
    SceneText text = name != nullptr ? read_source(*name) : SceneText{source, folder};
    for (const Reader& layer : Reader(overlays, "the overrides").items()) {
      overlay(text.scene, layer.value());
    }
    return plan_scene(text.scene, text.folder);
  }

  [[nodiscard]] BuiltScene build(std::optional<std::uint64_t> seed, int threads,
                                 std::optional<Heightfield> ground) const {
    if (const auto* const name = source.get_if<std::string>(); name != nullptr && is_save(*name)) {
      BuiltScene scene = open_saved_scene(*name, {.threads = threads});
      for (const Reader& layer : Reader(overlays, "the overrides").items()) {
        override_saved_scene(scene, layer.value(), {});
      }
      override_saved_scene(scene, {}, seed);
      return scene;
    }
    ScenePlan planned = plan();
    planned.world.seed = seed.value_or(planned.world.seed);
    planned.world.threads = threads;
    if (ground) {
      ground->cell_size = planned.world.voxel_size.value_or(1);
      planned.terrain.source = *std::move(ground);
    }
    return build_scene(std::move(planned));
  }
};

// A height that is NaN is no part of the world.
Heightfield field_of(const Heights& heights) {
  if (heights.size() == 0 || std::cmp_greater(heights.size(), max_terrain_columns)) {
    throw Error("the heights must have from 1 to " + std::to_string(max_terrain_columns) +
                " cells");
  }
  Heightfield field = {.columns = static_cast<std::int32_t>(heights.shape(1)),
                       .rows = static_cast<std::int32_t>(heights.shape(0)),
                       .heights = {heights.data(), heights.data() + heights.size()}};
  field.outside.reserve(field.heights.size());
  for (const double height : field.heights) field.outside.push_back(std::isnan(height) ? 1 : 0);
  return field;
}

SharedScene* load_shared(nb::handle source, const fs::path& folder, nb::handle overlays,
                         std::optional<std::uint64_t> seed, int threads,
                         const std::optional<Heights>& heights) {
  const Recipe recipe = {from_python(source), folder, from_python(overlays)};
  std::optional<Heightfield> ground;
  if (heights) ground = field_of(*heights);
  const Excursion excursion;
  const nb::gil_scoped_release release;
  return new SharedScene(recipe.build(seed, threads, std::move(ground)));
}

// One that names a file is read as a scene's would be.
Command command_in(const Value& keys, std::vector<std::string>& warnings) {
  if (keys.find("file") == nullptr && keys.find("urdf") == nullptr) return Command::from(keys);
  ScenePlan plan = plan_scene({{"do", Value::array(Value::Array(1, keys))}}, {});
  warnings = std::move(plan.warnings);
  return std::move(plan.commands.front());
}

nb::object apply_keys(SharedScene& self, nb::handle command) {
  return to_python(self.use([keys = from_python(command)](BuiltScene& scene) {
    std::vector<std::string> warnings;
    const Outcome outcome = scene.world.apply(command_in(keys, warnings));
    Value::Array ids;
    for (const Entity entity : outcome.entities) ids.emplace_back(entity.id());
    const Value realm = outcome.realm ? Value(scene.world.realm(*outcome.realm).name()) : Value();
    return Value::array({ids, realm, Value::Array(warnings.begin(), warnings.end())});
  }));
}

// Returns how many it ran. It stops after `patience` seconds, so that Python can see to signals.
std::uint64_t step_a_while(SharedScene& self, std::uint64_t ticks, bool until_rest,
                           double patience) {
  return self.use([&](BuiltScene& scene) {
    using Clock = std::chrono::steady_clock;
    const auto deadline = Clock::now() + std::chrono::duration<double>(patience);
    std::uint64_t done = 0;
    while (done < ticks && !(until_rest && scene.world.at_rest())) {
      scene.world.step();
      if (++done < ticks && Clock::now() > deadline) break;
    }
    return done;
  });
}

std::string export_one(SharedScene& self, const std::string& realm, const std::string& request) {
  return self.use([&](const BuiltScene& scene) {
    const std::string& name = scene.world.realm(realm).name();
    const auto known = scene.provenances.find(name);
    const bool placed = known != scene.provenances.end();
    return export_layer(scene.world, parse_layer_export(request),
                        placed ? known->second.georeference : std::nullopt, name);
  });
}

}  // namespace

nb::class_<SharedScene> bind_world(nb::module_& module) {
  module.def("load", load_shared, nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg(),
             nb::arg().none());
  module.def("check", [](nb::handle source, nb::handle overlays) {
    static_cast<void>(Recipe{from_python(source), {}, from_python(overlays)}.plan());
  });
  module.def("read_source", [](const fs::path& source) {
    const SceneText text = read_source(source);
    return nb::make_tuple(to_python(text.scene), text.folder);
  });
  module.def("parse_setting", [](const std::string& setting, const std::string& name) {
    return to_python(parse_setting(setting, name));
  });

  nb::class_<SharedScene> type(module, "World");
  type.def("apply", apply_keys).def("step", step_a_while).def("export", export_one);
  type.def("notices", [](SharedScene& self) {
    return to_python(self.use([](BuiltScene& scene) {
      const std::vector<std::string> warnings = std::exchange(scene.warnings, {});
      return Value::array({scene.ticks ? Value(*scene.ticks) : Value(),
                           Value::Array(warnings.begin(), warnings.end())});
    }));
  });
  type.def("keep_history", [](SharedScene& self, bool enabled) {
    self.use([&](BuiltScene& scene) { scene.world.keep_history({.enabled = enabled}); });
  });
  type.def("fork", [](SharedScene& self) {
    return new SharedScene(self.use([](const BuiltScene& scene) { return scene; }));
  });
  type.def("rewind", [](SharedScene& self, std::uint64_t to) {
    self.use([&](BuiltScene& scene) { scene.world.rewind(to); });
  });
  type.def(
      "replay",
      [](SharedScene& self, std::optional<std::uint64_t> to) {
        return new SharedScene(self.use([&](const BuiltScene& scene) {
          return BuiltScene{{scene.world.replay(to), scene.ticks}, scene.provenances};
        }));
      },
      nb::arg().none());
  type.def("save", [](SharedScene& self, const fs::path& file) {
    self.use([&](const BuiltScene& scene) { save_world(scene.world, file); });
  });
  return type;
}

}  // namespace corrie::python
