#include "world/saving_realms.hpp"

#include <limits>

#include "life/books.hpp"
#include "water/tuning.hpp"
#include "world/bodies.hpp"
#include "world/breakage.hpp"
#include "world/realm_keys.hpp"
#include "world/streaming.hpp"

namespace corrie {
namespace {

constexpr RealmIndex slots_a_page = 64;

std::uint32_t read_uint32(const Reader& key) {
  return static_cast<std::uint32_t>(key.integer(0, std::numeric_limits<std::uint32_t>::max()));
}

Value constants_page(const Settings& settings, Saver& saver) {
  Value keys =
      realm_keys(OpenRealm{{.constants = settings.constants, .climate = settings.climate}});
  Value page = keys["constants"];
  for (const auto& [name, value] : *keys["climate"].get_if<Value::Table>()) page[name] = value;
  settings.unknown.save(page, saver);
  return page;
}

// One that was not saved takes its default.
Page<Settings> read_constants(const Reader& page, const Loader& loader) {
  Names names;
  Value known = Value::table();
  for (const Tunable& key : tunables()) {
    names.push_back(key.name);
    if (const auto given = page.find(key.name)) known[key.name] = given->value();
  }
  return make_page<Settings>(Settings{.unknown = {page, names, loader}}.tuned(Tune::from(known)));
}

Value id_keys(const std::optional<RealmId>& id) {
  return id ? Value::array({id->index, id->generation}) : Value();
}

std::optional<RealmId> read_id(const std::optional<Reader>& key) {
  if (!key) return std::nullopt;
  const std::vector<Reader> parts = key->items(2);
  return RealmId{read_uint32(parts[0]), read_uint32(parts[1])};
}

Value charter_keys(const Charter& charter) {
  Value keys = realm_keys(
      SetRealm{charter.when_unobserved, charter.divisor, charter.sleep_after, charter.tags});
  keys["name"] = charter.name;
  keys["parent"] = id_keys(charter.parent);
  keys["model"] = id_keys(charter.model);
  keys["grid"] = grid_keys(charter.grid);
  if (charter.bounds) keys["bounds"] = bounds_keys(*charter.bounds);
  return keys;
}

Charter read_charter(const Reader& keys) {
  SetRealm policy = read_set_realm(keys);
  Charter charter = {.name = keys["name"].string(),
                     .parent = read_id(keys.find("parent")),
                     .model = read_id(keys.find("model")),
                     .tags = std::move(policy.tags).value_or(std::vector<std::string>()),
                     .when_unobserved = policy.when_unobserved.value_or(Unobserved::simulate),
                     .divisor = policy.divisor.value_or(1),
                     .sleep_after = policy.sleep_after.value_or(0)};
  std::optional<SpatialGrid> grid;
  read_space(keys, charter.bounds, grid);
  charter.grid = std::move(grid).value_or(SpatialGrid());
  return charter;
}

Value pace_keys(const Pace& pace) {
  return {{"resumed", pace.resumed}, {"visited", pace.visited}, {"stepped", pace.stepped},
          {"watched", pace.watched}, {"pins", pace.pins},       {"phase", pace.phase},
          {"dormant", pace.dormant}, {"closing", pace.closing}};
}

Pace read_pace(const Reader& keys) {
  const auto time = [&](std::string_view key) -> std::uint64_t { return keys[key].integer(0); };
  return {.resumed = time("resumed"),
          .visited = time("visited"),
          .stepped = time("stepped"),
          .watched = time("watched"),
          .pins = read_uint32(keys["pins"]),
          .phase = read_uint32(keys["phase"]),
          .dormant = keys["dormant"].boolean(),
          .closing = keys["closing"].boolean()};
}

// A page's name must cover all that it holds, and the hash of state leaves out names and whatever
// this Corrie does not know.
Hash fingerprint(const Page<Realm>& realm, Hash material_names) {
  Hasher hasher;
  hasher.add(realm.hash(), material_names, realm->unknown().hash(),
             realm->settings()->unknown.hash());
  for (const Source& source : realm->water().sources()) hasher.add_all(source.name);
  return hasher.result();
}

Value slot_keys(const RealmSlot& slot, Hash material_names, Saver& saver) {
  if (!slot.in_use()) return {{"generation", slot.generation}};
  return {{"generation", slot.generation},
          {"charter", charter_keys(*slot.charter)},
          {"pace", pace_keys(slot.pace)},
          {"realm", saver.keep("realm", fingerprint(slot.realm, material_names),
                               [&] { return slot.realm->save(saver); })}};
}

RealmSlot read_slot(const Reader& keys, Loader& loader, const Jobs& jobs,
                    const std::shared_ptr<Vault>& vault) {
  RealmSlot slot = {.generation = read_uint32(keys["generation"])};
  const auto link = keys.find("realm");
  if (!link) return slot;
  slot.charter = make_page<Charter>(read_charter(keys["charter"]));
  slot.pace = read_pace(keys["pace"]);
  slot.realm = loader.share(*link, [&](const Reader& page) {
    return make_page<Realm>(Realm::load(page, loader, jobs, vault));
  });
  return slot;
}

}  // namespace

Value Realm::save(Saver& saver) const {
  const Hash constants = Hasher().add(settings_.hash(), settings_->unknown.hash()).result();
  Value sections = {
      {"clock", {{"tick", tick_}, {"tick_rate", tick_rate_}, {"seed", pack_bits(seed_)}}},
      {"edges", name_of(edges_)},
      {"constants",
       saver.keep("constants", constants, [&] { return constants_page(*settings_, saver); })},
      {"terrain", terrain_.save(saver)}};
  if (water_) sections["water"] = water_->save(saver);
  if (life_) sections["life"] = saver.keep("life", life_.hash(), [&] { return life_->save(); });
  if (bodies_) sections["bodies"] = bodies_->physics.save(saver);
  if (streaming_) {
    sections["streaming"] =
        saver.keep("streaming", streaming_.hash(), [&] { return streaming_->save(saver); });
  }
  if (breakage_ && !breakage_->blank()) sections["breakage"] = breakage_->save(saver);
  unknown_.save(sections, saver);
  return sections;
}

Realm Realm::load(const Reader& sections, Loader& loader, const Jobs& jobs,
                  const std::shared_ptr<Vault>& vault) {
  const Reader clock = sections["clock"];
  Realm realm(Terrain::load(sections["terrain"], loader),
              loader.share(sections["constants"],
                           [&](const Reader& page) { return read_constants(page, loader); }),
              read_edges(sections["edges"]), clock["tick_rate"].number(),
              unpack_bits(clock["seed"]));
  realm.tick_ = clock["tick"].integer(0);
  if (const auto link = sections.find("water")) {
    realm.water_ = make_page<Water>(Water::load(*link, loader, realm.setting(jobs)));
  }
  if (const auto link = sections.find("life")) {
    realm.life_ = make_page<LifeBooks>(loader.load(
        *link, [&](const Reader& page) { return LifeBooks::load(page, realm.terrain_); }));
  }
  if (const auto link = sections.find("bodies")) {
    realm.bodies_ = make_page<Bodies>(Physics::load(*link, loader));
  }
  if (const auto link = sections.find("breakage")) {
    realm.breakage_ = make_page<Breakage>(Breakage::load(*link, loader, realm.terrain_));
  }
  if (const auto link = sections.find("streaming")) {
    realm.streaming_ = make_page<Streaming>(loader.load(*link, [&](const Reader& page) {
      return Streaming::load(page, loader, realm.terrain_, vault);
    }));
  }
  require_sound(!realm.streaming_ == !realm.terrain_.residency(), "the streaming of a realm");
  realm.unknown_ = {sections,
                    {"bodies", "breakage", "clock", "edges", "constants", "terrain", "water",
                     "life", "streaming"},
                    loader};
  return realm;
}

Value save_realms(const Realms& realms, Saver& saver) {
  Hasher materials;
  for (const Material& each : realms[0].realm->terrain().materials()) materials.add_all(each.name);

  const auto save_slots = [&](RealmIndex first, RealmIndex end) {
    Hasher hasher;
    for (RealmIndex index = first; index < end; ++index) {
      const RealmSlot& slot = realms[index];
      slot.hash_into(hasher);
      if (!slot.in_use()) continue;
      hasher.add_all(slot.charter->name).add(fingerprint(slot.realm, materials.result()));
    }
    return saver.keep("slots", hasher.result(), [&] {
      Value::Array slots;
      for (RealmIndex index = first; index < end; ++index) {
        slots.push_back(slot_keys(realms[index], materials.result(), saver));
      }
      return Value(std::move(slots));
    });
  };
  return saver.keep([&] {
    Value::Array pages;
    for (RealmIndex first = 0; first < realms.slot_count(); first += slots_a_page) {
      pages.push_back(save_slots(first, std::min(first + slots_a_page, realms.slot_count())));
    }
    return Value(std::move(pages));
  });
}

std::vector<RealmSlot> load_realms(const Reader& link, Loader& loader, const Jobs& jobs,
                                   const std::shared_ptr<Vault>& vault) {
  std::vector<RealmSlot> slots;
  const Value pages = loader.fetch(unpack_bits(link));
  for (const Reader& each : Reader(pages, "the realms").items()) {
    loader.load(each, [&](const Reader& page) {
      for (const Reader& keys : page.items()) slots.push_back(read_slot(keys, loader, jobs, vault));
    });
  }
  return slots;
}

}  // namespace corrie
