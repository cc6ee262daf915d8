// How entities look. Colliders, robots, plants, creatures and pieces are drawn without any of this.
// The simulation reads none of it.
//
// These are plain components and an invariant, so they are saved and hashed like any other. Only a
// renderer pays for them.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "corrie/describe.hpp"
#include "corrie/schema.hpp"

namespace corrie {

class World;

// An invariant. With no model, and nothing else to give it a shape, it is a cube of a metre.
struct Appearance {
  std::string model;  // a glTF file of the scene, or a name given to add_model()
  double scale = 1;
  Vec3 offset;  // in the entity's frame
  Rotation rotation;
  std::array<std::int16_t, 3> colour = {-1, -1, -1};  // sRGB; it tints a model. -1 for its own
  double opacity = 1;
  double metallic = 0, roughness = 0.65;  // a model has its own
  double glow = 0;
  bool hidden = false;

  static auto describe() {
    return Record<Appearance>("appearance")
        .field("model", &Appearance::model)
        .field("scale", &Appearance::scale, {1e-6, 1e6})
        .field("offset", &Appearance::offset)
        .field("rotation", &Appearance::rotation)
        .field("colour", &Appearance::colour, {-1, 255})
        .field("opacity", &Appearance::opacity, {0, 1})
        .field("metallic", &Appearance::metallic, {0, 1})
        .field("roughness", &Appearance::roughness, {0, 1})
        .field("glow", &Appearance::glow, {0, 1})
        .field("hidden", &Appearance::hidden);
  }
};

// One of a model's animations, played by its realm's clock. It moves only the nodes that it has
// channels for. Those of one priority are averaged by weight, and cover the lower priorities as far
// as their weights add up to 1.
struct Animation {
  std::string clip;  // its name, or its number from 0
  std::int32_t priority = 0;
  double weight = 1;
  double start = 0;  // seconds on that clock, before which it does nothing
  double speed = 1;
  bool loop = true;  // else it holds its last pose

  static auto describe() {
    return Record<Animation>("animation")
        .field("clip", &Animation::clip)
        .field("priority", &Animation::priority)
        .field("weight", &Animation::weight, {0, 1})
        .field("start", &Animation::start, {-1e12, 1e12})
        .field("speed", &Animation::speed, {-1e3, 1e3})
        .field("loop", &Animation::loop);
  }
};

struct Animations {
  std::vector<Animation> all;

  static auto describe() {
    return Record<Animations>("animations", Form::single).field("all", &Animations::all);
  }
};

// Gives off particles, which only the effect of that name draws.
struct Emitter {
  double rate = 100;          // a second
  double lifetime = 2;        // seconds
  Vec3 velocity = {0, 3, 0};  // in the entity's frame
  double spread = 1;          // m/s, in any direction
  double gravity_scale = 1;
  double drag = 0;  // a second, toward the wind's velocity
  double radius = 0.05;
  double growth = 1;  // a factor, over a lifetime
  std::array<std::uint8_t, 3> colour = {255, 255, 255};
  double opacity = 1;
  double glow = 0;

  static auto describe() {
    return Record<Emitter>("emitter")
        .field("rate", &Emitter::rate, {0, 1e6})
        .field("lifetime", &Emitter::lifetime, {1e-3, 600})
        .field("velocity", &Emitter::velocity)
        .field("spread", &Emitter::spread, {0, 1e4})
        .field("gravity_scale", &Emitter::gravity_scale, {-100, 100})
        .field("drag", &Emitter::drag, {0, 1e3})
        .field("radius", &Emitter::radius, {1e-6, 1e4})
        .field("growth", &Emitter::growth, {0, 1e3})
        .field("colour", &Emitter::colour)
        .field("opacity", &Emitter::opacity, {0, 1})
        .field("glow", &Emitter::glow, {0, 1});
  }
};

// Reads a .gltf or .glb file, with those that it names, into the world's notes. The world then
// draws and saves it without the disk. Throws Error if it is broken, and returns what it left out.
std::vector<std::string> add_model(World& world, const std::string& name,
                                   const std::filesystem::path& file);

}  // namespace corrie
