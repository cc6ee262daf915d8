#include "world/streamer.hpp"

#include <algorithm>
#include <set>

#include "corrie/error.hpp"
#include "life/books.hpp"
#include "world/column_page.hpp"

namespace corrie {
namespace {

constexpr std::size_t batch_columns = 64;  // that are held in two forms at once

std::vector<StackKey> absent_among(std::span<const StackKey> keys, const Terrain& terrain) {
  std::vector<StackKey> missing;
  std::ranges::copy_if(keys, std::back_inserter(missing),
                       [&](StackKey key) { return !terrain.resident(key.x, key.z); });
  return missing;
}

}  // namespace

void Streamer::configure(const SetStreaming& command) {
  if (!realm_.streaming_) {
    begin(command);
  } else if (!command.generate.empty()) {
    throw Error(R"(the realm streams already, so it is too late for "generate")");
  }
  Streaming& streaming = realm_.streaming_.write();
  streaming.radius = command.radius.value_or(streaming.radius);
  streaming.budget = command.budget.value_or(streaming.budget);
}

void Streamer::begin(const SetStreaming& command) {
  std::set<StackKey> held = realm_.terrain_.occupied();
  for (const Tile& tile : realm_.water().cycle().tiles) {
    held.insert(StackKey::of({tile.x, 0, tile.z}));
  }
  Streaming streaming;
  if (!command.generate.empty()) {
    if (!held.empty() || realm_.terrain_.has_outside()) {
      throw Error(R"("generate" needs a realm that has never held anything but dry air)");
    }
    streaming.hills_seed = realm_.seed();
  }
  for (const StackKey key : held) streaming.residents[key] = {};
  realm_.terrain_.keep_only(std::move(held));
  realm_.streaming_ = make_page<Streaming>(std::move(streaming));
}

// Those that leave go first, so that the budget is never passed.
void Streamer::follow(std::vector<StackKey> observers) {
  Streaming& streaming = realm_.streaming_.write();
  streaming.observers = std::move(observers);
  ++streaming.count;
  for (auto& [key, resident] : streaming.residents)
    resident.used = std::min(resident.used, streaming.count);
  const std::vector<StackKey> wanted = streaming.wanted(realm_.terrain_.bounds());
  for (const StackKey key : wanted) streaming.residents[key].used = Streaming::watched;
  trim();
  bring(wanted);
}

void Streamer::bring(std::span<const StackKey> keys) {
  const std::vector<StackKey> missing = absent_among(keys, realm_.terrain_);
  if (missing.empty()) return;
  Streaming& streaming = realm_.streaming_.write();
  const std::vector<Hash> generated = unpack(streaming, missing);
  ++streaming.count;
  for (std::size_t at = 0; at < missing.size(); ++at) {
    streaming.stowage.erase(missing[at]);
    Streaming::Resident& resident = streaming.residents[missing[at]];
    resident = {std::max(resident.used, streaming.count), generated[at]};
  }
  tell(missing);
}

void Streamer::trim() {
  const std::vector<StackKey> surplus = realm_.streaming_->surplus();
  for (const StackKey key : surplus) send_away(key);
  tell(surplus);
}

void Streamer::pour_depth(double metres, const Box& box) {
  realm_.write_water().pour_depth(realm_.setting(jobs_), metres, box);
}

Realm Streamer::excerpt(const Realm& realm, std::span<const StackKey> keys, const Jobs& jobs) {
  const std::vector<StackKey> missing = absent_among(keys, realm.terrain_);
  std::set<StackKey> shared(keys.begin(), keys.end());
  for (const StackKey key : missing) shared.erase(key);
  Realm part = realm;
  part.terrain_.keep_only(std::move(shared));
  part.water_ = {};
  part.life_ = {};
  part.streaming_ = {};
  Streamer(part, jobs).unpack(*realm.streaming_, missing);
  return part;
}

// Each tile goes back straight after its voxels, before anything can lay a dry one in its place.
std::vector<Hash> Streamer::unpack(const Streaming& streaming, std::span<const StackKey> keys) {
  Terrain& terrain = realm_.terrain_;
  const std::optional<Hills> hills = streaming.hills(terrain);
  std::vector<Hash> generated(keys.size());
  for (std::size_t first = 0; first < keys.size(); first += batch_columns) {
    const std::size_t count = std::min(batch_columns, keys.size() - first);
    std::vector<UnpackedColumn> columns(count);
    std::vector<std::int64_t> new_solid(count);
    jobs_.for_each(count, [&](std::size_t at) {
      const Stowed* const stowed = streaming.stowage.find(keys[first + at]);
      if (stowed != nullptr && stowed->page) {
        columns[at] = UnpackedColumn::from(stowed->page.read(), terrain);
        return;
      }
      const Hills::Made made = hills ? hills->make(keys[first + at]) : Hills::Made();
      const Hash hash = generated[first + at] = PackedColumn{made.column}.hash();
      require_sound(stowed == nullptr || stowed->hash == hash, "a generated column");
      columns[at].terrain = made.column;
      if (stowed == nullptr) new_solid[at] = made.solid_voxels;
    });
    for (std::size_t at = 0; at < count; ++at) {
      terrain.reload(keys[first + at], columns[at].terrain, new_solid[at]);
      if (columns[at].water.is_null()) continue;
      realm_.write_water().put_back(realm_.setting(jobs_), keys[first + at],
                                    Reader(columns[at].water, "the water of a stored column"),
                                    Loader(columns[at].pages));
    }
  }
  return generated;
}

// A column that the generator would make again is only noted, and not even that if it is air.
void Streamer::send_away(StackKey key) {
  Streaming& streaming = realm_.streaming_.write();
  const PackedColumn column = {realm_.terrain_.unload(key),
                               pack_tile(realm_.water().cycle(), realm_.edges_, key)};
  if (realm_.water_) realm_.write_water().take_out(realm_.setting(jobs_), key);
  const Hash hash = column.hash();
  const Hash generated = streaming.residents.extract(key).mapped().generated;
  if (!streaming.hills_seed && hash == PackedColumn().hash()) return;
  if (hash == generated) return streaming.stowage.insert(key, {hash});
  Deposit& page = deposits_[hash];
  if (!page) page = Deposit(vault_, column.bytes());
  streaming.stowage.insert(key, {hash, page});
}

// Every column that has come or gone passes through here, to the systems that depend on it.
void Streamer::tell(std::span<const StackKey> keys) {
  for (const StackKey key : keys) {
    const Box box = key.clip(realm_.terrain_.bounds());
    if (realm_.water_) realm_.write_water().wake_round(key);
    if (realm_.life_) realm_.write_life().note_residency(box);
    if (realm_.bodies_ && realm_.terrain_.resident(box)) {
      constexpr Int3 any_height = {0, 1 << 28, 0};
      realm_.disturb_bodies({box.low - any_height, box.high + any_height});
    }
  }
}

}  // namespace corrie
