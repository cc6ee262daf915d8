// Whole frames, on whichever device the renderer picks. The time of each pass goes to standard
// error.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "corrie/corrie.hpp"
#include "measure.hpp"
#include "meshing.hpp"

namespace corrie::bench {
namespace {

// The best of a few frames, after one that compiles and uploads. prepare(frame) is on the clock.
struct Timing {
  double seconds = 1e9, preparing = 1e9;
  FrameCosts costs;
};

Timing time_frames(Renderer& renderer, const World& world, Shot shot, const std::string& title,
                   FunctionRef<void(int)> prepare, int frames = 3) {
  Timing best;
  for (int frame = 0; frame <= frames; ++frame, shot.follows = true) {
    // The camera moves, so that no shadow is kept from the frame before.
    shot.eye = *shot.eye + Vec3{0.02 * world.voxel_size(), 0, 0};
    const Time time = time_of([&] {
      prepare(frame);
      keep(renderer.render(world, shot));
    });
    if (frame == 0) continue;
    if (time.wall < best.seconds) best = {time.wall, best.preparing, renderer.costs()};
    best.preparing = std::min(best.preparing, renderer.costs().preparing);
  }
  std::string passes;
  for (const FrameCosts::Pass& pass : best.costs.passes)
    passes += fmt::format(", {} {:.1f}", pass.name, 1e3 * pass.seconds);
  fmt::print(stderr, "{}: {:.1f} ms, {} triangles in {} calls of {} ranges\n  preparing {:.2f}{}\n",
             title, 1e3 * best.seconds, best.costs.triangles, best.costs.draw_calls,
             best.costs.ranges, 1e3 * best.preparing, passes);
  return best;
}

constexpr auto stay = [](int /*frame*/) {};

// Crates in layers over a floor, 1.5 m apart.
World yard(int count, bool solid) {
  const int side = static_cast<int>(std::ceil(std::sqrt(count / 4.)));
  Value flavours;
  Value& crate = flavours["crate"];
  crate["rotation"] = Value::array({0, 0, 0, 1});
  crate[solid ? "collider" : "appearance"] = Value::table();
  if (solid) crate["rigid_body"]["can_sleep"] = false;
  WorldOptions options;
  options.size = {side * 3 / 2 + 4, 16, side * 3 / 2 + 4};
  options.tick_rate = 60;
  options.flavours = Flavours(options.schema, flavours);
  World world(options);
  world.keep_history({.enabled = false});
  world.apply(Fill{{{}, {world.size().x, 1, world.size().z}}, "rock"});
  for (int at = 0; at < count; ++at) {
    const Int3 place = {at % side, at / (side * side), at / side % side};
    world.flavours().spawn(world.entities(), world.flavours()["crate"],
                           Vec3{1. * place.x, 1. * place.y, 1. * place.z} * 1.5 + Vec3{2, 2, 2});
  }
  return world;
}

Shot framed(Renderer& renderer, const World& world) {
  Shot shot;
  const Camera camera = renderer.camera(world, shot);
  shot.eye = camera.eye;
  shot.look = camera.look;
  return shot;
}

void measure_crowds(Renderer& renderer, std::vector<Row>& rows) {
  World many = yard(50'000, false);
  const World few = yard(500, false);
  const Timing small = time_frames(renderer, few, framed(renderer, few), "500 still", stay, 1);
  Shot shot = framed(renderer, many);
  const Timing still = time_frames(renderer, many, shot, "50,000 still", stay);
  const Timing moving = time_frames(renderer, many, shot, "50,000 moving", [&](int /*frame*/) {
    many.entities().query().each([](Position& position) { position.y += 0.01; });
  });
  World bodies = yard(10'000, true);
  bodies.step(60);
  const Timing falling = time_frames(renderer, bodies, framed(renderer, bodies), "10,000 bodies",
                                     [&](int /*frame*/) { bodies.step(); });

  const auto calls = [](const Timing& timing) {
    return static_cast<double>(timing.costs.draw_calls);
  };
  rows.push_back(times_more(
      {"draw calls for 50,000 instances", "for 500", calls(still), calls(small), "calls"}, 1));
  rows.push_back(times_less({"preparing 50,000 still entities", "moving", 1e3 * still.preparing,
                             1e3 * moving.preparing, "ms"},
                            5));
  // The source's figures are a GPU's, so on a software driver they are only for comparison.
  for (const Costs& costs : {Costs{"a frame of 10,000 bodies with physics", "Euca, as published",
                                   1e3 * falling.seconds, 1e3 / 75, "ms"},
                             Costs{"a frame of 50,000 drawn", "Euca, as published",
                                   1e3 * moving.seconds, 1e3 / 50, "ms"}}) {
    rows.push_back(renderer.is_software() ? compared(costs) : times_less(costs, 4));
  }
}

// A lit hall under the middle of the mountains, which are riddled with other caves.
void measure_cave(Renderer& renderer, const Heightfield& ground, std::vector<Row>& rows) {
  World world({}, ground);
  Dice dice(1);
  for (int cave = 0; cave < 2000; ++cave) {
    const Vec3 at = {dice.between(8, 504), 0, dice.between(8, 504)};
    const Int3 column = {static_cast<int>(at.x), 0, static_cast<int>(at.z)};
    const double top =
        (world.map(MapLayer::ground, {column, column + Int3{1, 1, 1}}).at(0, 0) - world.datum()) /
        world.voxel_size();
    if (top > 14) world.apply(Fill{Ball{at + Vec3{0, dice.between(5, top - 8), 0}, 4}, "air"});
  }
  world.apply(Fill{{{76, 0, 76}, {116, 14, 116}}, "rock"});
  world.apply(Fill{Ball{{96, 7, 96}, 6}, "air"});
  world.apply(Fill{{{98, 3, 98}, {99, 4, 99}}, "lamp"});
  Shot shot = {.eye = Vec3{93, 6, 93} * world.voxel_size(),
               .look = Vec3{100, 5, 100} * world.voxel_size(),
               .field_of_view = 1.2};
  const Timing all = time_frames(renderer, world, shot, "cave", stay, 2);
  shot.effects.occlusion = true;
  const Timing culled = time_frames(renderer, world, shot, "cave, culled", stay, 2);
  rows.push_back(times_less({"a frame in a cave, with occlusion culling", "without",
                             1e3 * culled.seconds, 1e3 * all.seconds, "ms"},
                            2));
}

void measure_valley(Renderer& renderer) {
  World valley = load_scene("demo:valley").world;
  valley.step(600);
  Shot shot = framed(renderer, valley);
  time_frames(renderer, valley, shot, "the valley", stay, 2);
  for (const std::string_view name : Effects::names()) shot.effects.set(name, name != "upscale");
  shot.follows = false;
  shot.width /= 2;
  shot.height /= 2;
  time_frames(renderer, valley, shot, "the valley at half the size, with every effect", stay, 1);
}

}  // namespace

std::vector<Row> run_suite() {
  const Heightfield ground = mountains();
  std::vector<Row> rows = measure_meshing(ground);
  Renderer renderer;
  fmt::print(stderr, "on {}, at 1280x720; passes are in ms\n", renderer.device());
  measure_crowds(renderer, rows);
  measure_cave(renderer, ground, rows);
  measure_valley(renderer);
  return rows;
}

}  // namespace corrie::bench
