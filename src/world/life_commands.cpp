#include "world/life_commands.hpp"

#include <fmt/format.h>

#include <set>
#include <unordered_set>

#include "flavour/catalogue.hpp"
#include "life/habitat.hpp"
#include "life/life.hpp"
#include "world/checks.hpp"
#include "world/entity_commands.hpp"
#include "world/kinds.hpp"
#include "world/realm_commands.hpp"

namespace corrie {
namespace {

constexpr std::int64_t most_voxels = 1 << 22;  // that one command may make entities of

class CarryOutLife {
 public:
  CarryOutLife(const Schedule::Entry& entry, RealmIndex realm, WorldState& state)
      : keys_(entry.keys, std::string(op_of(entry.action))),
        index_(realm),
        state_(state),
        entities_(state.population.entities) {}

  Outcome operator()(const Move& move) const {
    const Entity entity = mover(move.to.has_value());
    if (move.force) entities_.write<Transit>(entity)->force = *move.force;
    if (!move.to) return {};
    const Int3 size = state_.realms[entities_.realm_of(entity)].realm->terrain().size();
    if (!Box{{}, size}.contains(*move.to)) {
      keys_["to"].fail(fmt::format(R"("to" in move is {}, outside the realm of {} voxels)",
                                   to_json(*move.to), to_json(size)));
    }
    Intent& intent = *entities_.write<Intent>(entity);
    intent.order = {};
    intent.route = {{*move.to}};
    return {};
  }

  Outcome operator()(const Act& act) const {
    const Entity entity = mover(true);
    const Entity target = act.target ? find_entity(entities_, keys_["target"]) : Entity();
    Intent& intent = *entities_.write<Intent>(entity);
    intent.order = {act.deed, {act.direction}, target};
    intent.route.clear();
    return {};
  }

  Outcome operator()(const Afflict& effect) const {
    const auto* const region = std::get_if<Region>(&effect.on);
    if (region != nullptr) return lay_tiles(*region, {effect.status}, [](Int3) { return true; });
    afflict(entities_, find_entity(entities_, keys_["entity"]), effect.status);
    return {};
  }

  Outcome operator()(const Ignite& ignite) const {
    std::set<Int3> plants;
    entities_.query().in(index_).with<Growth>().each([&](const Position& position) {
      const auto at = voxel_under(terrain(), position);
      if (at && ignite.region.contains(*at)) plants.insert(*at);
    });
    return lay_tiles(ignite.region, flame(), [&](Int3 at) {
      return plants.contains(at) ||
             terrain().materials()[material_in(terrain().matter().get(at))].flammable;
    });
  }

  Outcome operator()(const Fling& fling) const {
    std::vector<Loosened> voxels;
    for_each_voxel(fling.region, [&](Int3 at) {
      if (terrain().matter().get(at) != 0) voxels.push_back({at, 1, fling.velocity});
    });
    if (!voxels.empty()) state_.realms.write(index_).realm.write().loosen(voxels);
    return {};
  }

  // Founders are of all ages, so that they do not all die at once.
  Outcome operator()(const Scatter& scatter) const {
    const Flavours& flavours = state_.population.flavours;
    const FlavourId flavour = catalogue_of(flavours).symbols().flavour(keys_["flavour"]);
    const auto* const plant = flavours.get<Plant>(flavour);
    const auto* const creature = flavours.get<Creature>(flavour);
    const Realm& realm = *state_.realms[index_].realm;
    Dice dice(
        random_bits(realm.seed(), purpose("scatter"), store_of(entities_).realm(index_).births));

    const std::vector<Int3> places = find_places(scatter, plant, dice);
    for (const Int3 at : places) check_entry(state_.realms[index_], middle_of(terrain(), at));
    Outcome outcome;
    for (const Int3 at : places) {
      const Position position = middle_of(terrain(), at);
      const double share = dice.fraction() / 2;
      const Tissue tissue = plant != nullptr      ? grown(*plant)
                            : creature != nullptr ? grown(*creature)
                                                  : Tissue();
      const Growth growth = {.age = plant != nullptr ? plant->lifespan * share : 0};
      const Vitals vitals = {.age = creature != nullptr ? creature->lifespan * share : 0};
      std::vector<Entities::Part> parts = {{type_of<Position>().get(), &position}};
      if (tissue.biomass > 0) parts.push_back({type_of<Tissue>().get(), &tissue});
      if (plant != nullptr) parts.push_back({type_of<Growth>().get(), &growth});
      if (creature != nullptr) parts.push_back({type_of<Vitals>().get(), &vitals});
      flavours.spawn_into(entities_, {&outcome.entities.emplace_back(), 1}, index_, flavour, parts);
    }
    return outcome;
  }

  template <class Other>
  Outcome operator()(const Other& /*command*/) const {
    static_assert(!LifeAction<Other>);
    return {};
  }

 private:
  [[nodiscard]] const Terrain& terrain() const { return state_.realms[index_].realm->terrain(); }

  [[nodiscard]] Entity mover(bool ordered) const {
    const Entity entity = find_entity(entities_, keys_["entity"]);
    if (entities_.get<Mover>(entity) == nullptr || entities_.get<Transit>(entity) == nullptr) {
      keys_["entity"].fail(
          fmt::format(R"(entity {} takes no orders, since it has no "mover")", entity.id()));
    }
    if (ordered && entities_.get<Mover>(entity)->kind >= MoverKind::item) {
      keys_["entity"].fail(fmt::format(
          R"(entity {} takes no orders, since it is an item or a projectile; give it a "force")",
          entity.id()));
    }
    if (entities_.get<Intent>(entity) == nullptr) entities_.add<Intent>(entity);
    return entity;
  }

  void for_each_voxel(const Region& region, FunctionRef<void(Int3)> visit) const {
    const Box box = region.bounds().clipped(terrain().bounds());
    if (!box.empty() && std::int64_t{box.size().x} * box.size().y * box.size().z > most_voxels) {
      keys_.fail(
          fmt::format("the region of {} may hold at most {} voxels", keys_.name(), most_voxels));
    }
    for_each_cube(box, 1, [&](Int3 at, const Box& /*voxel*/) {
      if (region.contains(at)) visit(at);
    });
  }

  Outcome lay_tiles(const Region& region, const TileEffect& effect,
                    FunctionRef<bool(Int3)> wanted) const {
    Outcome outcome;
    for_each_voxel(region, [&](Int3 at) {
      if (!wanted(at)) return;
      const Position position = middle_of(terrain(), at);
      const std::array<Entities::Part, 2> parts = {
          {{type_of<Position>().get(), &position}, {type_of<TileEffect>().get(), &effect}}};
      entities_.spawn_into({&outcome.entities.emplace_back(), 1}, index_, parts);
    });
    return outcome;
  }

  // On the highest ground of the region, where it is dry and has no other of its sort.
  std::vector<Int3> find_places(const Scatter& scatter, const Plant* plant, Dice& dice) const {
    const Realm& realm = *state_.realms[index_].realm;
    const Region region = scatter.region.value_or(terrain().bounds());
    const Box box = region.bounds().clipped(terrain().bounds());
    std::unordered_set<std::uint64_t> taken;
    entities_.query()
        .in(index_)
        .with(plant != nullptr ? *type_of<Growth>() : *type_of<Mover>())
        .each([&](const Position& position) {
          if (const auto at = voxel_under(terrain(), position)) taken.insert(key_of(*at));
        });

    Footing footing(realm.setting(state_.jobs), realm.water().cycle());
    const auto between = [&](int low, int high) {
      return low + static_cast<int>(dice.bits() % static_cast<unsigned>(high - low));
    };
    constexpr int patience = 10'000;  // misses in a row
    std::vector<Int3> places;
    for (int misses = 0; std::ssize(places) < scatter.count; ++misses) {
      if (misses == patience || box.empty()) {
        keys_["count"].fail(fmt::format("scatter finds room for only {} of {}, on dry ground{}",
                                        places.size(), scatter.count,
                                        plant != nullptr ? " that is permeable" : ""));
      }
      const Int3 top = {between(box.low.x, box.high.x), box.high.y - 1,
                        between(box.low.z, box.high.z)};
      const std::optional<Int3> at = footing.ground_near(top);
      if (!at || !region.contains(*at) || footing.wet(*at) ||
          (plant != nullptr && !can_root(*plant, footing, *at, terrain().voxel_size())) ||
          !taken.insert(key_of(*at)).second) {
        continue;
      }
      places.push_back(*at);
      misses = 0;
    }
    // Neighbours in the world are then neighbours in memory.
    std::ranges::sort(places, {}, [](Int3 at) {
      return std::tuple(StackKey::of(at), at.x / block_side, at.z / block_side, at);
    });
    return places;
  }

  Reader keys_;
  RealmIndex index_;
  WorldState& state_;
  Entities& entities_;
};

}  // namespace

Outcome carry_out_life(const Schedule::Entry& entry, RealmIndex realm, WorldState& state) {
  return std::visit(CarryOutLife(entry, realm, state), entry.action);
}

}  // namespace corrie
