#include "world/streaming_stage.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "voxel/boxes.hpp"
#include "world/checks.hpp"
#include "world/kinds.hpp"
#include "world/placing.hpp"
#include "world/streamer.hpp"

namespace corrie {
namespace {

constexpr std::int32_t sweep_side = 16 * chunk_side;
constexpr std::int64_t most_at_once = 1 << 12;  // columns, for a command that cannot be divided

template <class T>
concept Divisible = OneOf<T, Fill, SetVoxels, Pour, Drain, Heat, Humidify>;

std::vector<StackKey> observers_in(const WorldState& state, RealmIndex index) {
  const double side = chunk_side * state.realms[index].realm->terrain().voxel_size();
  std::vector<StackKey> keys;
  state.population.entities.query().in(index).with<Viewpoint>().each([&](const Position& at) {
    constexpr double far = 1 << 20;  // columns: well past any realm and any radius
    const double x = std::floor(at.x / side);
    const double z = std::floor(at.z / side);
    if (std::abs(x) < far && std::abs(z) < far) {
      keys.push_back({static_cast<std::int32_t>(x), static_cast<std::int32_t>(z)});
    }
  });
  std::ranges::sort(keys);
  keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
  return keys;
}

// The voxels that a command reads or changes as it lands. Rain, like a spring, acts later on
// whatever is resident then.
struct Footprint {
  Region region;
  bool divisible = false;
  bool displaces = false;  // water, which then needs somewhere to go

  [[nodiscard]] Box needed_for(const Box& part, const Terrain& terrain) const {
    return grown(part, displaces ? 1 : 0).clipped(terrain.bounds());
  }
};

// Nothing where the realm does not stream.
Footprint footprint_of(const Action& action, const Terrain& terrain) {
  if (!terrain.residency()) return {};
  const Box bounds = terrain.bounds();
  return std::visit(
      [&]<class T>(const T& command) -> Footprint {
        if constexpr (std::same_as<T, PourDepth>) {
          return {bounds, true};
        } else if constexpr (std::same_as<T, Scatter>) {
          return {command.region.value_or(bounds)};
        } else if constexpr (std::same_as<T, Explode>) {
          return {Ball{command.centre, command.radius}};
        } else if constexpr (std::same_as<T, PlaceModel>) {
          return {.region = ModelPlacement(command).bounds(), .displaces = true};
        } else if constexpr (requires { Region(command.region); }) {
          return {command.region, Divisible<T> && !command.region.ball(),
                  OneOf<T, Fill, SetVoxels>};
        } else {
          return {};
        }
      },
      action);
}

std::int64_t columns_under(const Box& box) {
  const StackKey first = StackKey::of(box.low);
  const StackKey last = StackKey::of(box.high - Int3{1, 1, 1});
  return std::int64_t{last.x - first.x + 1} * (last.z - first.z + 1);
}

void require_within(const Box& box, std::int64_t most, std::string_view advice) {
  if (columns_under(box) <= most) return;
  throw Error(fmt::format(
      "the region covers {} columns of chunks, and where a realm streams the limit is {}; {}",
      columns_under(box), most, advice));
}

// Changes a realm's land, or if that fails leaves it as it was.
void change_land(WorldState& state, RealmIndex index, FunctionRef<void(Realm&, Streamer&)> change) {
  const Page<Realm> before = state.realms[index].realm;
  Realm& realm = state.realms.write(index).realm.write();
  Streamer streamer(realm, state.jobs, state.vault);
  try {
    change(realm, streamer);
  } catch (...) {
    state.realms.write(index).realm = before;
    throw;
  }
}

void perform_within(Realm& realm, Streamer& streamer, Action action, const Box& part,
                    const WorldState& state) {
  if (const auto* const pour = std::get_if<PourDepth>(&action)) {
    return streamer.pour_depth(pour->depth, part);
  }
  std::visit(
      [&]<class T>(T& command) {
        if constexpr (Divisible<T>) command.region = part;
      },
      action);
  realm.perform(action, state.jobs, state.building);
}

// Columns that have never been stored are dry, so there is nothing in them to drain.
void sweep_over(Realm& realm, Streamer& streamer, const Action& action, const Footprint& footprint,
                const WorldState& state) {
  const Box box = footprint.region.bounds().clipped(realm.terrain().bounds());
  require_within(box, max_edit_stacks, "divide it among several commands");
  const auto do_part = [&](const Box& part) {
    std::vector<StackKey> keys = stacks_under(footprint.needed_for(part, realm.terrain()));
    if (std::holds_alternative<Drain>(action)) {
      std::erase_if(keys, [&](StackKey key) { return !realm.streaming()->stored(key); });
    }
    streamer.bring(keys);
    perform_within(realm, streamer, action, part, state);
    streamer.trim();
  };
  if (columns_under(box) <= columns_under({{}, {sweep_side, 1, sweep_side}})) return do_part(box);
  const Box plan = {{box.low.x, 0, box.low.z}, {box.high.x, 1, box.high.z}};
  for_each_cube(plan, sweep_side, [&](Int3 /*corner*/, const Box& square) {
    do_part({{square.low.x, box.low.y, square.low.z}, {square.high.x, box.high.y, square.high.z}});
  });
}

}  // namespace

void follow_observers(WorldState& state, std::span<const RealmIndex> realms) {
  for (const RealmIndex index : realms) {
    if (!observers_have_moved(state, index)) continue;
    change_land(state, index, [&](Realm& /*realm*/, Streamer& streamer) {
      streamer.follow(observers_in(state, index));
    });
  }
}

bool observers_have_moved(const WorldState& state, RealmIndex index) {
  const Streaming* const streaming = state.realms[index].realm->streaming();
  return streaming != nullptr && streaming->observers != observers_in(state, index);
}

void perform_on_land(WorldState& state, RealmIndex index, const Action& action) {
  if (const auto* const stream = std::get_if<SetStreaming>(&action)) {
    return change_land(state, index, [&](Realm& /*realm*/, Streamer& streamer) {
      streamer.configure(*stream);
      streamer.follow(observers_in(state, index));
    });
  }
  const Terrain& terrain = state.realms[index].realm->terrain();
  const Footprint footprint = footprint_of(action, terrain);
  const Box box = footprint.region.bounds().clipped(terrain.bounds());
  if (box.empty() || terrain.resident(footprint.needed_for(box, terrain))) {
    return state.realms.write(index).realm.write().perform(action, state.jobs, state.building);
  }
  change_land(state, index, [&](Realm& realm, Streamer& streamer) {
    if (footprint.divisible) return sweep_over(realm, streamer, action, footprint, state);
    require_within(box, most_at_once, "use a box, or several commands");
    streamer.bring(stacks_under(footprint.needed_for(box, realm.terrain())));
    realm.perform(action, state.jobs, state.building);
    streamer.trim();
  });
}

Outcome with_columns(WorldState& state, RealmIndex index, const Schedule::Entry& entry,
                     FunctionRef<Outcome()> work) {
  const Terrain& terrain = state.realms[index].realm->terrain();
  const Box box = footprint_of(entry.action, terrain).region.bounds().clipped(terrain.bounds());
  if (box.empty() || terrain.resident(box)) return work();

  state.realms.write(index).catch_up(state.tick(), state.jobs);
  const Entities before = state.population.entities;
  Outcome outcome;
  try {
    change_land(state, index, [&](Realm& /*realm*/, Streamer& streamer) {
      citing(entry.place, entry.action, [&] {
        require_within(box, most_at_once, "give it a smaller region");
        streamer.bring(stacks_under(box));
      });
      outcome = work();
      streamer.trim();
    });
  } catch (...) {
    state.population.entities = before;
    throw;
  }
  return outcome;
}

}  // namespace corrie
