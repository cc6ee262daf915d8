#include "server/feed.hpp"

#include "client/land_keys.hpp"
#include "core/fields.hpp"
#include "flavour/catalogue.hpp"
#include "voxel/names.hpp"
#include "world/state.hpp"

namespace corrie::serve {
namespace {

using wire::Plane;

constexpr std::size_t most_heard = 1 << 14;

void renew_words(std::shared_ptr<const wire::Words>& kept, wire::Words words) {
  if (kept && *kept == words) return;
  kept = words.empty() ? nullptr : std::make_shared<const wire::Words>(std::move(words));
}

wire::Words outline_of(const Terrain& terrain, StackKey key) {
  if (!terrain.has_outside()) return {};
  wire::Words marks(std::size_t{chunk_side} * chunk_side);
  const Box box = key.clip(terrain.bounds());
  for (std::int32_t z = box.low.z; z < box.high.z; ++z) {
    for (std::int32_t x = box.low.x; x < box.high.x; ++x) {
      marks[ColumnSet::bit(x, z)] = terrain.outside(x, z) ? 1 : 0;
    }
  }
  return std::ranges::count(marks, 1U) > 0 ? marks : wire::Words();
}

bool is_same(const TerrainColumn& a, const TerrainColumn& b) {
  return a.matter.shares_with(b.matter) &&
         std::ranges::equal(a.properties, b.properties, &Page<Stack>::shares_with);
}

}  // namespace

void Feed::hear(const TickEvents& events, const World& world) {
  Symbols symbols;  // a flavour may have gone since
  symbols.flavour_name = [&](FlavourId id) {
    return id.number <= world.flavours().size() ? world.flavours().name(id) : "";
  };
  events.events.for_each([&](const Type& type, const void* event, detail::Stamp sent) {
    if (sent >> detail::step_bits != events.tick) return;
    if (std::ranges::count(replication_.hidden, type.name) > 0) return;
    HeardEvent heard = {events.tick, type.name, to_json(to_value(type, event, symbols))};
    for (const Field& field : type.fields) {
      if (field.type->kind != Type::Kind::entity) continue;
      const Entity entity = *static_cast<const Entity*>(offset_by(event, field.offset));
      if (entity) heard.about.push_back(entity);
    }
    if (events_.latest.size() == most_heard) events_.latest.pop_front();
    events_.latest.push_back(std::move(heard));
    ++events_.end;
  });
}

GlimpsePtr Feed::glimpse(const Moment& moment, std::uint64_t revision, const Content& content,
                         const Area& area, std::uint64_t& serial) {
  if (revision_ != revision) advance(moment, content);
  revision_ = revision;
  GlimpsePtr& known = glimpses_[area];
  if (known) return known;

  Glimpse made = common_;
  made.serial = ++serial;
  made.area = area;
  made.region = Columns(moment.world->realm(realm_)).voxels_of(area);
  const Realm& realm = *state_of(*moment.world).realms.at(realm_).realm;
  for (const StackKey key :
       realm.has_voxels() ? stacks_under(made.region) : std::vector<StackKey>()) {
    if (const LandColumnPtr& land = column(realm, key)) made.columns.emplace(key, land);
  }
  return known = std::make_shared<const Glimpse>(std::move(made));
}

void Feed::forget() {
  glimpses_.clear();
  earlier_columns_ = std::exchange(columns_, {});
}

void Feed::advance(const Moment& moment, const Content& content) {
  const World& world = *moment.world;
  const RealmSlot& slot = state_of(world).realms.at(realm_);
  const Realm& realm = *slot.realm;
  const Terrain& terrain = realm.terrain();
  forget();

  const Hash shape = Hasher().add(terrain.datum(), realm.edges(), realm.tick_rate()).result();
  if (std::exchange(shape_, shape) != shape || !common_.land) {
    renew(common_.realm, slot.charter->name);
    renew(common_.land, to_json(wire::land_keys(slot, replication_.precision)));
  }
  if (!materials_ || &materials_->materials() != &terrain.materials()) {
    materials_ = terrain.blank({}, 1);
    renew(common_.materials, to_json(keys_of(terrain.materials())));
  }
  if (!settings_.shares_with(realm.settings())) {
    settings_ = realm.settings();
    renew(common_.constants, to_json(wire::constant_keys(*settings_)));
  }
  common_.types = content.types;
  common_.flavours = content.flavours;
  common_.models = content.models;
  common_.tick = world.tick();
  common_.realm_tick = realm.tick();
  common_.paused = moment.paused;
  common_.roster = rosters_.update(world, realm_, replication_, content.loose_parts);
  common_.events_end = events_.end;
}

const LandColumnPtr& Feed::column(const Realm& realm, StackKey key) {
  if (const auto known = columns_.find(key); known != columns_.end()) return known->second.column;
  auto earlier = earlier_columns_.extract(key);
  const bool is_new = !earlier;
  Kept& kept = is_new ? columns_[key] : columns_.insert(std::move(earlier)).position->second;

  const LandColumn before = kept.column ? *kept.column : LandColumn();
  LandColumn now = {realm.terrain().column(key), before.planes};
  const bool reshaped = !is_same(now.voxels, before.voxels);
  if (is_new || reshaped) renew_words(now.planes[Plane::outside], outline_of(realm.terrain(), key));

  const Tiles& tiles = realm.water().cycle().tiles;
  const TileId id = tiles.at(key.corner().x, key.corner().z);
  const Tile tile = id != absent ? tiles[id] : Tile();
  read_water(tile, kept.tile, now);
  kept.tile = tile;
  if (reshaped || now.planes.all != before.planes.all) {
    kept.column = std::make_shared<const LandColumn>(std::move(now));
  }
  return kept.column;
}

void Feed::read_water(const Tile& tile, const Tile& before, LandColumn& column) const {
  const auto read = [&](Plane plane, std::string_view layer, auto Tile::*page) {
    if ((tile.*page).shares_with(before.*page)) return;
    const auto sent = [&](std::string_view name) {
      return std::ranges::count(replication_.layers, name) > 0;
    };
    const bool wanted = tile.liquid && sent("water") && sent(layer);
    renew_words(column.planes[plane], wanted ? wire::words_of(tile, plane) : wire::Words());
  };
  read(Plane::water, "water", &Tile::liquid);
  read(Plane::ice, "water", &Tile::stores);
  read(Plane::drops, "water", &Tile::drops);
  read(Plane::soaked, "soaked", &Tile::stores);
  read(Plane::flow, "flow", &Tile::liquid);
  read(Plane::cloud, "cloud", &Tile::air);
  read(Plane::vapour, "vapour", &Tile::air);
}

}  // namespace corrie::serve
