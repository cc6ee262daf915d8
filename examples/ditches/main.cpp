// A toy in a window of its own: dig a ditch from the pond, and bring water to the crop.
// `ditches --edit` opens the same world in the editor, where the crop's component can be tuned.
#include <corrie/corrie.hpp>

#include <algorithm>
#include <iostream>
#include <string_view>

struct Crop {
  double ripeness = 0;
  double rate = 0.5;  // a second, while its feet are wet

  static auto describe() {
    return corrie::Record<Crop>("crop")
        .field("ripeness", &Crop::ripeness, {0, 1})
        .field("rate", &Crop::rate, {0, 10});
  }
};

void ripen(corrie::Tick& tick) {
  tick.query().each([&](const corrie::Position& at, Crop& crop) {
    const corrie::Int3 root = {static_cast<int>(at.x), static_cast<int>(at.y),
                               static_cast<int>(at.z)};
    if (!tick.here().bounds().contains(root) || tick.here().voxel(root).water == 0) return;
    crop.ripeness = std::min(crop.ripeness + crop.rate * tick.seconds(), 1.);
  });
}

corrie::World make_field(const corrie::Schema& schema) {
  corrie::World world({.size = corrie::Int3{24, 8, 16}, .schema = schema});
  world.apply(corrie::Fill{{{0, 0, 0}, {24, 3, 16}}, "soil"});
  world.apply(corrie::Fill{{{2, 1, 5}, {8, 3, 11}}, "air"});
  world.apply(corrie::Fill{{{14, 2, 6}, {19, 3, 11}}, "air"});
  world.apply(corrie::Pour{{{2, 1, 5}, {8, 3, 11}}});
  world.apply(corrie::CreateFlavour{"wheat",
                                    {{"crop", corrie::Value::table()},
                                     {"appearance", {{"colour", corrie::Int3{226, 184, 74}}}}}});
  world.apply(
      corrie::Spawn{.flavour = "wheat", .position = corrie::Vec3{16.5, 2.5, 8.5}, .name = "wheat"});
  world.add_system({.name = "ripen", .reads = {"position"}, .writes = {"crop"}, .run = ripen});
  return world;
}

void play(corrie::World& world) {
  const corrie::World start = world;
  const corrie::Entity wheat = world.entities().named("wheat");
  corrie::GameWindow window({.title = "Ditches", .width = 800, .height = 500});
  corrie::Hud& hud = window.hud();
  bool paused = false;
  while (window.next_frame() && !window.pressed("Escape")) {
    world.step(window.ticks_due(paused ? 0 : world.tick_rate()));
    window.show(world);
    window.steer_camera();

    if (const auto hit = window.pick_ground(); hit && hit->voxel.y == 2) {
      const corrie::Int3 at = hit->voxel;
      hud.box({1. * at.x, 2, 1. * at.z}, {at.x + 1., 3, at.z + 1.});
      if (window.pressed("MouseLeft"))
        world.apply(corrie::Fill{{at, at + corrie::Int3{1, 1, 1}}, "air"});
    }
    const double ripeness = world.entities().get<Crop>(wheat)->ripeness;
    hud.caption(*world.entities().get<corrie::Position>(wheat) + corrie::Vec3{0, 0.6, 0}, "Wheat");
    hud.panel({"Click to dig"}, [&] {
      hud.bar("Ripeness", ripeness, corrie::Hud::amber);
      hud.toggle("Paused", paused);
      if (hud.button("Start again")) world = start;
    });
    if (ripeness == 1) hud.notify("The wheat is ripe", corrie::Hud::green);
  }
}

int main(int count, char** arguments) try {
  corrie::Schema schema;
  schema.define<Crop>();
  corrie::World world = make_field(schema);
  if (count > 1 && std::string_view(arguments[1]) == "--edit") {
    world = corrie::open_editor(world);
  } else {
    play(world);
  }
  const corrie::EntityTable crops(world, {.with = {"crop"}});
  for (std::size_t row = 0; row < crops.size(); ++row) std::cout << to_json(crops.row(row)) << '\n';
} catch (const corrie::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
