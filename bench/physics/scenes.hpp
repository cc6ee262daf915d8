// Scenes in no engine's terms, and what the benchmark asks of an engine. Each scene has a floor
// whose top is at y = 0, gravity of 9.81, friction of 0.5 between any two things, and no damping.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "physics/linear.hpp"

namespace corrie::bench {

inline constexpr float step_seconds = 1.F / 60;
inline constexpr float floor_half_width = 400;
inline constexpr float ray_length = 60;

// The shapes that bodies have, by number.
struct Solid {
  enum class Kind { box, sphere, capsule, hull } kind = Kind::box;
  Float3 half;  // x is the radius of what is round, and y half the length of a capsule's segment
  std::vector<Float3> points;
};

struct Scene {
  struct Thing {
    int solid = 0;
    Float3 position;  // of its centre of mass
    Quat rotation;
    float mass = 1;
  };
  // A hinge, or else a ball joint with limits of swing and twist. The two bodies do not collide.
  struct Tie {
    int parent = 0, child = 0;
    Float3 anchor, axis;  // in the world
    bool hinge = false;
    float limit = 0;  // of each angle, either way
  };

  std::vector<Solid> solids;
  std::vector<Thing> things;
  std::vector<Tie> ties;
  bool may_sleep = false;
};

Scene pyramid();
// Boxes, spheres, capsules and hulls, ten deep.
Scene shower(int bodies);
Scene ragdolls(int count);
// Boxes side by side on the floor, which may sleep.
Scene warehouse(int bodies);

struct Pose {
  Float3 position;
  Quat rotation;
};

struct Ray {
  Float3 origin, direction;
};

class Engine {
 public:
  virtual ~Engine() = default;

  virtual void step() = 0;
  [[nodiscard]] virtual Pose pose(int thing) const = 0;
  // The distance to the first hit, or the ray's length. Threads may call it at once.
  [[nodiscard]] virtual float cast(const Ray& ray) const = 0;
};

std::unique_ptr<Engine> our_engine(const Scene& scene, int threads);
// Null if the peer is absent.
std::unique_ptr<Engine> jolt_engine(const Scene& scene, int threads);
std::unique_ptr<Engine> bullet_engine(const Scene& scene, int threads);

// How far into anything each thing lies, on average and at worst, by one measure for every engine.
struct Penetration {
  double mean = 0, worst = 0;
};
Penetration penetration(const Scene& scene, const Engine& engine);

}  // namespace corrie::bench
