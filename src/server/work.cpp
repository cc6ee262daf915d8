#include "server/work.hpp"

#include <fmt/core.h>

#include <cmath>

#include "server/refusal.hpp"
#include "world/entity_commands.hpp"
#include "world/kinds.hpp"
#include "world/realm_keys.hpp"
#include "world/state.hpp"

namespace corrie::serve {
namespace {

constexpr double column_work = chunk_side * chunk_side;
constexpr double entity_work = 64;
constexpr double light_work = 4;  // for an entity that is only destroyed
constexpr double command_work = 256, flavour_work = 256;
constexpr double longest_search = 100'000;  // voxels, after which a mover gives up
constexpr int surface_depth = 8;            // what is done to each column counts as a box so high
constexpr std::size_t most_waiting_commands = 10'000;

double volume_in(const Box& box) {
  return box.empty() ? 0 : 1. * box.size().x * box.size().y * box.size().z;
}

// The work of each kind of command. A realm that has yet to open could be of any size.
class Estimate {
 public:
  Estimate(const World& world, const std::string& realm) : world_(world) {
    if (world.has_realm(realm)) realm_ = world.realm(realm);
  }

  template <class T>
  double operator()(const T& command) const {
    if constexpr (OneOf<T, Ignite, Fling>) {
      return entity_work * volume_in(clipped(command.region));
    } else if constexpr (OneOf<T, PourDepth, SetEdges>) {
      return surface(std::nullopt);
    } else if constexpr (requires { Region(command.region); }) {
      return work_in(clipped(command.region));
    } else if constexpr (OneOf<T, CreateFlavour, CopyFlavour, SetFlavour, DeleteFlavour>) {
      const std::size_t users = OneOf<T, SetFlavour, DeleteFlavour> ? world_.entities().size() : 0;
      return flavour_work * world_.flavours().size() + users;
    } else if constexpr (std::same_as<T, EmptyRealm>) {
      return realm_ ? light_work * realm_->entity_count() : 0;
    } else if constexpr (std::same_as<T, Reseed>) {
      return command.all ? entity_work * state_of(world_).realms.slot_count() : 0;
    } else {
      // A new kind of command must be given a cost, or a place here.
      static_assert(OneOf<T, Spring, Sink, Pump, Spawn, Set, Destroy, Push, Act, Teleport, SetRealm,
                          CloseRealm, Pin, Unpin, Wake, Call>);
      return 0;
    }
  }

  double operator()(const Move& move) const {
    if (!move.to) return 0;
    const Entity mover = entity_called(world_.entities(), move.entity);
    if (!mover) return longest_search;
    const Int3 size = world_.realm_of(mover).size();
    return std::min(1. * size.x * size.z, longest_search);
  }
  double operator()(const Rain& rain) const { return surface(rain.region); }
  double operator()(const Explode& it) const {
    return work_in(clipped(Ball{it.centre, it.radius}));
  }
  double operator()(const Afflict& effect) const {
    const auto* const region = std::get_if<Region>(&effect.on);
    return region != nullptr ? entity_work * volume_in(clipped(*region)) : 0;
  }
  double operator()(const Scatter& scatter) const {
    const bool loads = realm_ && realm_->streams();
    return entity_work * static_cast<double>(scatter.count) + (loads ? surface(scatter.region) : 0);
  }
  double operator()(const PlaceModel& place) const {
    return place.model ? work_in({{}, place.model->size}) : 0;
  }

  // Weather, and the weighing of loads, begin by visiting every column.
  double operator()(const Tune& tune) const {
    const Names climate = tunable_keys(true);
    const bool calm = !realm_ || realm_->climate() == Climate();
    const auto begins = [&](const auto& change) {
      return change.second != 0 && (change.first == "overloading" ||
                                    (calm && std::ranges::count(climate, change.first) > 0));
    };
    const bool streams = realm_ && realm_->streams();
    return !streams && std::ranges::any_of(tune.values, begins) ? surface(std::nullopt) : 0;
  }
  double operator()(const SetStreaming& set) const {
    if (!set.radius && !set.budget) return 0;
    const double side = 2. * set.radius.value_or(128) / chunk_side + 1;
    return surface_depth * column_work *
           std::min<double>(side * side, set.budget.value_or(1 << 16));
  }

  double operator()(const OpenRealm& open) const {
    const RealmOptions& options = open.options;
    if (!options.like.empty()) return copying(options.like);
    const Heightfield* const field = options.terrain.get();
    const bool empty = field == nullptr && open.tune.values.empty() &&
                       options.climate.value_or(Climate()) == Climate();
    const Int3 size = options.size != Int3{} || field == nullptr
                          ? options.size
                          : Int3{field->columns, 1, field->rows};
    return work_in({{}, {size.x, empty ? 1 : surface_depth, size.z}});
  }
  double operator()(const ResetRealm& reset) const {
    if (!reset.like.empty() || !realm_) return copying(reset.like);
    const std::optional<RealmId> model = state_of(world_).realms.at(realm_->id()).charter->model;
    return model && world_.has_realm(*model) ? copying(world_.realm(*model).name()) : 0;
  }

 private:
  [[nodiscard]] Box clipped(const Region& region) const {
    return region.bounds().clipped(realm_ ? realm_->bounds() : Box{{}, max_realm_size});
  }
  // Without a region, a realm that has yet to open pays as it does so.
  [[nodiscard]] double surface(const std::optional<Region>& region) const {
    const Box box = region ? clipped(*region) : realm_ ? realm_->bounds() : Box();
    if (box.empty()) return 0;
    return work_in({{box.low.x, 0, box.low.z}, {box.high.x, surface_depth, box.high.z}});
  }
  [[nodiscard]] double copying(const std::string& realm) const {
    return world_.has_realm(realm) ? entity_work * world_.realm(realm).entity_count() : 0;
  }

  const World& world_;
  std::optional<RealmView> realm_;
};

}  // namespace

double work_of(const Action& action, const std::string& realm, const World& world) {
  return command_work + std::visit(Estimate(world, realm), action);
}

double work_in(const Box& box) {
  if (box.empty()) return 0;
  const auto across = [](double low, double high) {
    return std::ceil(high / chunk_side) - std::floor(low / chunk_side);
  };
  return volume_in(box) +
         column_work * across(box.low.x, box.high.x) * across(box.low.z, box.high.z);
}

void Allowance::spend(double work) {
  require(spent_ += work);
}

void Allowance::spend_on(const Command& command, const World& world) {
  double work = work_of(command.action, command.realm, world);
  spend(work);
  if (!command.tick) return;
  const Schedule::Entries& waiting = state_of(world).schedule.entries();
  if (waiting.size() >= most_waiting_commands) {
    throw Refusal(429, fmt::format("{} commands wait for their ticks already", waiting.size()));
  }
  for (auto [entry, end] = waiting.equal_range(*command.tick); entry != end; ++entry) {
    work += work_of(entry->second.action, entry->second.realm, world);
  }
  require(work);
}

void Allowance::require(double work) const {
  if (work <= static_cast<double>(limit_)) return;
  throw Refusal(413,
                fmt::format("that asks for the work of {:.0f} voxels at once, and the limit is "
                            "{}; ask for less at a time, or raise limits.work",
                            work, limit_));
}

}  // namespace corrie::serve
