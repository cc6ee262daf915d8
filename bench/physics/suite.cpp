#include <fmt/format.h>

#include <array>
#include <functional>
#include <numeric>

#include "core/jobs.hpp"
#include "core/maths.hpp"
#include "measure.hpp"
#include "row.hpp"
#include "scenes.hpp"

namespace corrie::bench {
namespace {

constexpr std::array<std::string_view, 3> engine_names = {"Corrie", "Jolt", "Bullet"};
constexpr std::size_t bullet = 2;

using Engines = std::array<std::unique_ptr<Engine>, 3>;
using Figures = std::array<std::optional<double>, 3>;

using Judge = std::function<Row(Costs)>;

Judge faster_by(double target) {
  return [target](Costs costs) { return times_less(std::move(costs), target); };
}

// Speed that is bought with a worse answer does not count.
Row no_worse(Costs costs) {
  return times_more(std::move(costs), 1);
}

void add_rows(std::vector<Row>& rows, const std::string& name, const Figures& figures,
              const char* unit, const Judge& judge) {
  for (std::size_t peer = 1; peer < figures.size(); ++peer) {
    const bool alone = peer == bullet && name.ends_with("two threads");
    const char* note = !figures[peer] ? " (absent)" : alone ? " (has only one)" : "";
    rows.push_back(judge(
        {name, fmt::format("{}{}", engine_names[peer], note), figures[0], figures[peer], unit}));
  }
}

template <class Measure>
Figures measured(const Engines& engines, const Measure& measure) {
  Figures figures;
  for (std::size_t n = 0; n < engines.size(); ++n) {
    if (engines[n]) figures[n] = measure(*engines[n]);
  }
  return figures;
}

// In milliseconds a step.
double run(Engine& engine, int steps) {
  return time_of([&] {
           for (int n = 0; n < steps; ++n) engine.step();
         }).wall *
         1e3 / steps;
}

// The engines take turns, so that whatever else the machine is doing falls on all.
Figures race(const Engines& engines, int steps) {
  constexpr int turn = 20;
  Figures times;
  for (int done = 0; done < steps; done += turn) {
    const Figures some = measured(engines, [](Engine& engine) { return run(engine, turn); });
    for (std::size_t n = 0; n < some.size(); ++n) {
      if (some[n]) times[n] = times[n].value_or(0) + *some[n] * turn / steps;
    }
  }
  return times;
}

// In millimetres: the furthest that a joint has come apart, or else that a thing has moved.
double drift(const Scene& scene, const Engine& engine) {
  const auto carried = [&](int n, Float3 point) {
    const Scene::Thing& thing = scene.things[n];
    const Pose pose = engine.pose(n);
    return pose.position + pose.rotation * (thing.rotation.inverse() * (point - thing.position));
  };
  float most = 0;
  for (const Scene::Tie& tie : scene.ties) {
    most = std::max(most, length(carried(tie.parent, tie.anchor) - carried(tie.child, tie.anchor)));
  }
  for (int n = 0; scene.ties.empty() && n < std::ssize(scene.things); ++n) {
    most = std::max(most, length(engine.pose(n).position - scene.things[n].position));
  }
  return most * 1e3;
}

// Returns the engines as the scene left them.
Engines contest(std::vector<Row>& rows, std::string_view name, const Scene& scene, int steps,
                double target, bool drifts) {
  Engines engines = {our_engine(scene, 1), jolt_engine(scene, 1), bullet_engine(scene, 1)};
  const Figures alone = race(engines, steps);
  Figures paired = race({our_engine(scene, 2), jolt_engine(scene, 2), nullptr}, steps);
  paired[bullet] = alone[bullet];
  add_rows(rows, fmt::format("{}, one thread", name), alone, "ms", faster_by(target));
  add_rows(rows, fmt::format("{}, two threads", name), paired, "ms", faster_by(target));
  add_rows(rows, fmt::format("{}, mean penetration", name),
           measured(engines, [&](Engine& e) { return penetration(scene, e).mean * 1e3; }), "mm",
           no_worse);
  add_rows(rows, fmt::format("{}, worst penetration", name),
           measured(engines, [&](Engine& e) { return penetration(scene, e).worst * 1e3; }), "mm",
           no_worse);
  if (drifts) {
    add_rows(rows, fmt::format("{}, drift", name),
             measured(engines, [&](Engine& e) { return drift(scene, e); }), "mm", no_worse);
  }
  return engines;
}

// From above the heap that our engine made, which each engine is given.
void cast_rays(std::vector<Row>& rows, Scene scene, const Engine& heap) {
  for (int n = 0; Scene::Thing & thing : scene.things) {
    const Pose pose = heap.pose(n++);
    thing = {thing.solid, pose.position, pose.rotation};
  }
  const Engines engines = {our_engine(scene, 1), jolt_engine(scene, 1), bullet_engine(scene, 1)};
  std::vector<Ray> rays(100'000);
  for (int n = 0; Ray & ray : rays) {
    ++n;
    ray = {Float3::of(Vec3{30 * sine(n * 1.1), 15, 30 * sine(n * 2.3)}),
           unit(Float3::of(Vec3{sine(n * 3.7), sine(n * 4.3) * 0.4 - 0.7, sine(n * 5.9)}))};
  }
  std::vector<float> distances(rays.size());
  const auto cast_all = [&](const Engine& engine, const Jobs& jobs) {
    const auto cast = [&](std::size_t n) { distances[n] = engine.cast(rays[n]); };
    return best_of(3, [&] { jobs.for_each(rays.size(), cast, 1024); }).wall * 1e3;
  };
  const Figures alone = measured(engines, [&](Engine& e) { return cast_all(e, Jobs(1)); });
  const Figures paired = measured(engines, [&](Engine& e) {
    return &e == engines[bullet].get() ? *alone[bullet] : cast_all(e, Jobs(2));
  });
  add_rows(rows, "100,000 rays, one thread", alone, "ms", faster_by(1));
  add_rows(rows, "100,000 rays, two threads", paired, "ms", faster_by(1));
  add_rows(rows, "100,000 rays, mean distance",
           measured(engines,
                    [&](Engine& e) {
                      cast_all(e, Jobs(1));
                      return std::accumulate(distances.begin(), distances.end(), 0.) /
                             static_cast<double>(rays.size());
                    }),
           "m", compared);
}

// One more box falls for ever beside them, so that a step has something to do.
Row sleepers() {
  Scene scene = warehouse(100'000);
  scene.things.push_back({0, {0, 9000, 0}});
  const std::unique_ptr<Engine> engine = our_engine(scene, 1);
  run(*engine, 5);
  const double awake = run(*engine, 10);
  run(*engine, 25);
  return times_more({"100,000 sleeping bodies", "awake", run(*engine, 100), awake, "ms"}, 0.01);
}

Row scaling(int steps) {
  const auto per_body = [&](int bodies) {
    return run(*our_engine(shower(bodies), 1), steps) * 1e3 / bodies;
  };
  return times_more(
      {"cost per body at 50,000", "at 5,000", per_body(50'000), per_body(5'000), "us"}, 1.5);
}

}  // namespace

std::vector<Row> run_suite() {
  std::vector<Row> rows;
  contest(rows, "pyramid", pyramid(), 200, 1.5, true);
  const Scene mixed = shower(10'000);
  const Engines heaps = contest(rows, "10,000 mixed bodies", mixed, 200, 1, false);
  contest(rows, "200 ragdolls", ragdolls(200), 200, 1, true);
  cast_rays(rows, mixed, *heaps[0]);
  rows.push_back(sleepers());
  rows.push_back(scaling(140));
  return rows;
}

}  // namespace corrie::bench
