#include "world/realm.hpp"

#include <fmt/format.h>

#include <utility>

#include "corrie/error.hpp"
#include "life/life.hpp"
#include "water/weather.hpp"
#include "world/bodies.hpp"
#include "world/breakage.hpp"
#include "world/kinds.hpp"
#include "world/placing.hpp"
#include "world/streaming.hpp"

namespace corrie {

struct Realm::Perform {
  Realm& realm;
  Setting setting;
  bool building;

  void operator()(const Fill& fill) const {
    reshape(realm.terrain_.fill(fill.region, realm.terrain_.materials().id(fill.material)),
            fill.region);
  }
  void operator()(const SetVoxels& set) const {
    realm.pass_on(realm.terrain_.set(set), setting);
    realm.weigh_again(set.region.bounds());
  }
  void operator()(const Explode& explosion) const {
    const Ball ball = {explosion.centre, explosion.radius};
    const Edit edit = realm.terrain_.fill(ball, material::air);
    realm.undermine(edit, ball, setting);
    realm.weigh_again(edit.bounds);
  }
  void operator()(const PlaceModel& place) const {
    const ModelPlacement placement(place);
    const Edit edit = placement.stamp_solid(realm.terrain_);
    reshape(edit, edit.bounds);
    placement.for_each_command(realm.terrain_, [&](const Action& part) {
      // A model, unlike a command, may have less than no water.
      const auto* const pour = std::get_if<Pour>(&part);
      if (pour != nullptr && pour->amount < 0)
        return water().bail(setting, pour->region, -pour->amount);
      std::visit(*this, part);
    });
  }
  void operator()(const Humidify& c) const { water().humidify(setting, c.region, c.amount); }
  void operator()(const Pour& pour) const { water().pour(setting, pour.region, pour.amount); }
  void operator()(const PourDepth& pour) const { water().pour_depth(setting, pour.depth); }
  void operator()(const Drain& drain) const { water().drain(setting, drain.region); }
  void operator()(const Rain& rain) const {
    water().rain(setting, rain.region.value_or(realm.terrain_.bounds()), rain.mm_per_hour,
                 rain.duration);
  }
  void operator()(const Spring& spring) const {
    water().set_source({.name = spring.name, .to = spring.at, .rate = spring.rate});
  }
  void operator()(const Sink& sink) const {
    water().set_source({.name = sink.name, .from = sink.at, .rate = sink.rate});
  }
  void operator()(const Pump& pump) const {
    water().set_source({.name = pump.name, .from = pump.at, .to = pump.to, .rate = pump.rate});
  }
  void operator()(const Heat& heat) const {
    water().set_temperature(setting, heat.region, heat.value);
  }
  void operator()(const Tune& tune) const {
    realm.set_settings(make_page<Settings>(realm.settings_->tuned(tune)));
  }
  void operator()(const SetEdges& set) const {
    if (std::exchange(realm.edges_, set.edges) == set.edges || !realm.water_) return;
    water().reshape(realm.setting(setting.jobs), realm.terrain_.bounds());
  }
  template <class Other>
  void operator()(const Other& /*command*/) const {
    static_assert(!LandAction<Other> || std::same_as<Other, SetStreaming>);
  }

  [[nodiscard]] Water& water() const { return realm.write_water(); }
  // Until its first tick a program may add to a realm in any order, as a scene does.
  void reshape(const Edit& edit, const Region& region) const {
    if (building || (realm.tick_ == 0 && edit.removed == 0)) {
      realm.pass_on(edit, setting);
    } else {
      realm.undermine(edit, region, setting);
    }
    realm.weigh_again(edit.bounds);
  }
};

Realm::Realm(Terrain terrain, Page<Settings> settings, Edges edges, double tick_rate,
             std::uint64_t seed)
    : terrain_(std::move(terrain)),
      settings_(std::move(settings)),
      edges_(edges),
      tick_rate_(tick_rate),
      seed_(seed) {
  settings_->check();
  constexpr double slowest = 1e-3;
  constexpr double fastest = 1e6;
  if (!(tick_rate_ >= slowest && tick_rate_ <= fastest)) {
    throw Error(
        fmt::format("tick_rate must be from {} to {}, not {}", slowest, fastest, tick_rate_));
  }
}

Realm::Realm(const Realm& other) = default;
Realm::Realm(Realm&& other) noexcept = default;
Realm& Realm::operator=(const Realm& other) = default;
Realm& Realm::operator=(Realm&& other) noexcept = default;
Realm::~Realm() = default;

void Realm::perform(const Action& action, const Jobs& jobs, bool building) {
  const bool was_dry = !water_;
  try {
    std::visit(Perform{*this, setting(jobs), building}, action);
  } catch (const Error&) {
    if (was_dry) water_ = {};
    throw;
  }
}

void Realm::step(const Jobs& jobs) {
  const bool wet = needs_water(jobs);
  const Setting before = setting(jobs);
  ++tick_;  // first, so that the clocks agree even if the water throws
  if (wet) write_water().step(before);
}

void Realm::step_life(Entities& entities, const Flavours& flavours, const Jobs& jobs,
                      std::uint64_t behind, std::uint64_t visited, Deferred& later) {
  Setting then = setting(jobs);
  then.tick = tick_ - std::min(behind, tick_);
  const auto tell = [&](const Edit& edit) {
    edit.removed > 0 ? undermine(edit, edit.bounds, setting(jobs)) : pass_on(edit, setting(jobs));
    weigh_again(edit.bounds);
  };
  corrie::step_life({then, terrain_, water_, write_life(), tell}, entities, flavours, visited,
                    later);
}

void Realm::loosen(std::span<const Loosened> voxels) {
  if (voxels.empty()) return;
  std::vector<Loosened>& waiting = write_life().loosened;
  waiting.insert(waiting.end(), voxels.begin(), voxels.end());
}

// Every change of solid comes through here, on its way to the systems that depend on it.
void Realm::pass_on(const Edit& edit, const Setting& setting) {
  if (edit.changed == 0) return;
  if (water_) write_water().reshape(setting, edit.bounds);
  if (life_) write_life().light.update(terrain_, edit.bounds);
  if (bodies_) disturb_bodies(edit.bounds);
  loosen(find_loosened(terrain_, edit.bounds));
  if (breakage_) write_breakage().connectivity.changed(edit.bounds);
}

void Realm::undermine(const Edit& edit, const Region& region, const Setting& setting) {
  pass_on(edit, setting);
  if (edit.changed > 0) write_breakage().connectivity.edited(terrain_, region, edit);
}

void Realm::set_settings(Page<Settings> settings) {
  if (bodies_ && settings->constants.gravity != settings_->constants.gravity) {
    Physics& physics = bodies_.write().physics;
    for (BodyId id = 1; id < physics.bodies.size(); ++id) physics.wake(id);
  }
  const bool was_weighing = settings_->constants.overloading;
  settings_ = std::move(settings);
  if (!was_weighing) weigh_again(terrain_.bounds());
  if (water_) water_.write().retune();
}

void Realm::show(Terrain terrain, Page<Water> water, std::uint64_t tick) {
  terrain_ = std::move(terrain);
  water_ = std::move(water);
  tick_ = tick;
}

bool Realm::at_rest(const Jobs& jobs) const {
  if (life_ && life_->is_restless(terrain_)) return false;
  if (bodies_ && !bodies_->physics.at_rest()) return false;
  if (may_break()) return false;
  return !needs_water(jobs) || water().at_rest(setting(jobs));
}

void Realm::hash_into(Hasher& hasher) const {
  hasher.add(terrain_.hash(), water_ ? water_->hash() : 0, settings_.hash());
  hasher.add(edges_, tick_rate_, seed_, tick_);
  if (life_) hasher.add(life_.hash());
  if (bodies_ && bodies_->physics.bodies.size() > 1) hasher.add(bodies_.hash());
  if (streaming_) hasher.add(streaming_.hash());
  if (breakage_ && !breakage_->blank()) hasher.add(breakage_.hash());
}

const LifeBooks* Realm::life() const {
  return life_ ? &*life_ : nullptr;
}

const Streaming* Realm::streaming() const {
  return streaming_ ? &*streaming_ : nullptr;
}

const Water& Realm::water() const {
  static const Water none;
  return water_ ? *water_ : none;
}

Setting Realm::setting(const Jobs& jobs) const {
  return {.terrain = terrain_,
          .constants = settings_->constants,
          .climate = settings_->climate,
          .jobs = jobs,
          .edges = edges_,
          .voxel_size = terrain_.voxel_size(),
          .tick_rate = tick_rate_,
          .seed = seed_,
          .tick = tick_};
}

bool Realm::needs_water(const Jobs& jobs) const {
  return water_ || (has_voxels() && has_weather(setting(jobs)));
}

LifeBooks& Realm::write_life() {
  if (!life_) life_ = make_page<LifeBooks>();
  return life_.write();
}

void Realm::disturb_bodies(const Box& voxels) {
  const Vec3 low = Double3::of(voxels.low).wide() * terrain_.voxel_size();
  const Float3 size = Float3::of(Double3::of(voxels.size()) * terrain_.voxel_size());
  const Extent region = Extent{{}, size}.at(low);
  if (bodies_->physics.any_near(region)) bodies_.write().physics.disturb(region);
}

Water& Realm::write_water() {
  if (!water_) water_ = make_page<Water>();
  return water_.write();
}

}  // namespace corrie
