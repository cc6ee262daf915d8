#include "world/streaming.hpp"

#include <algorithm>
#include <cstdlib>

#include "core/maths.hpp"

namespace corrie {
namespace {

using Ranked = std::vector<std::pair<std::uint64_t, StackKey>>;

std::vector<StackKey> first_in_rank(Ranked ranked, std::size_t count) {
  std::ranges::sort(ranked);
  std::vector<StackKey> keys(std::min(count, ranked.size()));
  for (std::size_t at = 0; at < keys.size(); ++at) keys[at] = ranked[at].second;
  return keys;
}

std::uint64_t squared_length(std::int64_t length) {
  return static_cast<std::uint64_t>(length * length);
}

}  // namespace

// The radius counts from every voxel of an observer's column, so that nothing need be done until
// the observer is in another.
std::vector<StackKey> Streaming::wanted(const Box& bounds) const {
  const std::int32_t reach = divide_up(radius, chunk_side) * chunk_side;
  const auto gap = [](std::int32_t columns) { return std::max(std::abs(columns) - 1, 0); };
  std::map<StackKey, std::uint64_t> distances;
  for (const StackKey centre : observers) {
    const Box round = {centre.corner() - Int3{reach, 0, reach},
                       centre.corner() + Int3{reach + 1, 1, reach + 1}};
    for (const StackKey key : stacks_under(round.clipped(bounds))) {
      const StackKey to = {key.x - centre.x, key.z - centre.z};
      if (squared_length(gap(to.x) * chunk_side) + squared_length(gap(to.z) * chunk_side) >
          squared_length(radius))
        continue;
      std::uint64_t& nearest = distances.try_emplace(key, watched).first->second;
      nearest = std::min(nearest, squared_length(to.x) + squared_length(to.z));
    }
  }
  Ranked ranked;
  for (const auto& [key, distance] : distances) ranked.emplace_back(distance, key);
  return first_in_rank(std::move(ranked), budget);
}

std::vector<StackKey> Streaming::surplus() const {
  if (std::ssize(residents) <= budget) return {};
  Ranked ranked;
  for (const auto& [key, resident] : residents) ranked.emplace_back(resident.used, key);
  return first_in_rank(std::move(ranked), residents.size() - budget);
}

void Streaming::hash_into(Hasher& hasher) const {
  hasher.add(radius, budget, hills_seed.has_value(), hills_seed.value_or(0), count);
  hasher.add_all(observers);
  for (const auto& [key, resident] : residents) hasher.add(key, resident);
  stowage.hash_into(hasher);
}

// Which columns are resident is the terrain's to save.
Value Streaming::save(Saver& saver) const {
  std::vector<Resident> records;
  records.reserve(residents.size());
  for (const auto& entry : residents) records.push_back(entry.second);
  return {{"radius", radius},
          {"budget", budget},
          {"hills", hills_seed ? pack_bits(*hills_seed) : Value()},
          {"observers", pack(observers)},
          {"residents", pack(records)},
          {"count", count},
          {"districts", stowage.save(saver)}};
}

Streaming Streaming::load(const Reader& page, Loader& loader, const Terrain& terrain,
                          const std::shared_ptr<Vault>& vault) {
  Streaming streaming = {
      .radius = static_cast<std::int32_t>(page["radius"].integer(0, greatest_radius)),
      .budget = static_cast<std::int32_t>(page["budget"].integer(1, greatest_budget)),
      .observers = unpack<StackKey>(page["observers"]),
      .count = static_cast<std::uint64_t>(page["count"].integer(0)),
      .stowage = Stowage::load(page["districts"], loader, vault)};
  if (const auto seed = page.find("hills")) streaming.hills_seed = unpack_bits(*seed);

  const Page<Residency>& residency = terrain.residency();
  require_sound(residency && residency->lists_resident, "the streaming of a realm");
  std::vector<Resident> records(residency->listed.size());
  unpack(page["residents"], records);
  for (std::size_t at = 0; const StackKey key : residency->listed) {
    streaming.residents[key] = records[at++];
  }
  const Box keys = {
      {}, {divide_up(terrain.size().x, chunk_side), 1, divide_up(terrain.size().z, chunk_side)}};
  streaming.stowage.for_each([&](StackKey key, const Stowed& /*column*/) {
    require_sound(keys.contains({key.x, 0, key.z}) && !residency->contains(key),
                  "the place of a stored column");
  });
  return streaming;
}

}  // namespace corrie
