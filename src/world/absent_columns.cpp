#include "world/absent_columns.hpp"

#include "world/streamer.hpp"

namespace corrie {

void for_each_absent(const Realm& realm, const Box& box, Wanted wanted, const Jobs& jobs,
                     FunctionRef<void(const Realm& land, const Box& part)> visit) {
  const Streaming* const streaming = realm.streaming();
  if (streaming == nullptr || box.empty()) return;
  const Terrain& terrain = realm.terrain();
  const bool all =
      wanted == Wanted::neighbours || (wanted == Wanted::voxels && streaming->hills_seed);
  const std::int32_t rim = wanted == Wanted::neighbours ? chunk_side : 0;

  constexpr std::int32_t square_side = 8 * chunk_side;
  const Box plan = {{box.low.x, 0, box.low.z}, {box.high.x, 1, box.high.z}};
  for_each_cube(plan, square_side, [&](Int3 /*corner*/, const Box& square) {
    std::vector<StackKey> keys = stacks_under(square);
    std::erase_if(keys, [&](StackKey key) {
      return terrain.resident(key.x, key.z) || !(all || streaming->stored(key));
    });
    if (keys.empty()) return;
    const Box round = {square.low - Int3{rim, 0, rim}, square.high + Int3{rim, 0, rim}};
    const Realm land = Streamer::excerpt(
        realm, rim > 0 ? stacks_under(round.clipped(terrain.bounds())) : keys, jobs);
    for (const StackKey key : keys) visit(land, key.clip(box));
  });
}

void map_generated(const Realm& realm, MapLayer layer, const Box& box, const Jobs& jobs,
                   std::span<float> map) {
  const Streaming* const streaming = realm.streaming();
  if (streaming == nullptr || !streaming->hills_seed) return;
  const Terrain& terrain = realm.terrain();
  const Hills hills = *streaming->hills(terrain);
  const std::vector<StackKey> keys = stacks_under(box);
  jobs.for_each(keys.size(), [&](std::size_t at) {
    if (terrain.resident(keys[at].x, keys[at].z) || streaming->stored(keys[at])) return;
    const Box part = keys[at].clip(box);
    for (std::int32_t z = part.low.z; z < part.high.z; ++z) {
      for (std::int32_t x = part.low.x; x < part.high.x; ++x) {
        const auto [top, cover] = hills.surface(x, z);
        map[static_cast<std::size_t>(z - box.low.z) * box.size().x + (x - box.low.x)] =
            terrain.map_entry(layer, top, cover);
      }
    }
  });
}

void audit_stored(const Realm& realm, const Jobs& jobs) {
  if (realm.streaming() == nullptr) return;
  Holdings found;
  realm.streaming()->stowage.for_each([&](StackKey key, const Stowed& column) {
    // An excerpt starts with no water stored, so it ends as far short as the column held.
    if (column.page) found.add(Streamer::excerpt(realm, {&key, 1}, jobs).water().stored(), -1);
  });
  require_sound(found == realm.water().stored(), "the water of the stored columns");
}

}  // namespace corrie
