#include "client/mirror.hpp"

#include "client/land_keys.hpp"
#include "core/binary.hpp"
#include "ecs/adoption.hpp"
#include "ecs/store.hpp"
#include "formats/document.hpp"
#include "world/realm_keys.hpp"
#include "world/state.hpp"

namespace corrie::wire {

void Mirror::apply(const Update& update) {
  if (update.snapshot()) begin(update);
  expect(land_.has_value(), "coming before any snapshot");
  WorldState& state = state_of(world_);
  if (update.flavours() != nullptr) {
    state.population.flavours = Flavours(world_.entities().schema(),
                                         parse_json(text_of(update.flavours()), "the flavours"));
  }
  if (std::string_view models = bytes_in(update.models()); !models.empty()) {
    world_.set_note("models", decode_value(models));
  }
  land_->apply(update, state.jobs);
  set_clocks(update.tick(), update.realm_tick());
  apply_entities(update);
}

bool Mirror::set_clocks(std::uint64_t tick, std::uint64_t realm_tick) {
  if (!land_) return false;
  const bool moved = tick != world_.tick() || realm_tick != world_.realm().tick();
  land_->set_tick(realm_tick);
  store_of(world_.entities()).now = detail::stamp_of(tick + 1);
  RealmSlot& slot = state_of(world_).realms.write(main_realm.index);
  slot.realm = make_page<Realm>(land_->realm());
  slot.pace.resumed = slot.pace.visited = slot.pace.stepped = slot.pace.watched = tick;
  return moved;
}

void Mirror::begin(const Update& snapshot) {
  const Value types = parse_json(text_of(snapshot.types()), "the types");
  const Value keys = parse_json(text_of(snapshot.land()), "the land");
  const Reader land(keys, "the land");
  WorldOptions options = {.schema = own_};
  types_ = learn_types(Reader(types, "the types"), options.schema);
  std::optional<SpatialGrid> grid;
  read_space(land, options.bounds, grid);
  options.grid = grid.value_or(SpatialGrid());

  world_ = World(options);
  land_.emplace(realm_from(land, parse_json(text_of(snapshot.materials()), "the materials")));
  realm_ = text_of(snapshot.realm());
  precision_ = land["precision"].number(0);
  tracked_.clear();
}

void Mirror::apply_entities(const Update& update) {
  Entities& entities = world_.entities();
  for_each(update.left(), [&](std::uint64_t id) {
    expect(entities.destroy(Entity(id)), "an entity that left");
    tracked_.erase(Entity(id).index());
  });
  for_each(update.arrived(), [&](std::uint64_t id) {
    adopt(entities, Entity(id));
    tracked_[Entity(id).index()] = {Entity(id)};
  });
  for_each(update.components(), [&](const ComponentChanges* changes) { apply_changes(*changes); });
  apply_moves(bytes_in(update.moves()));
  // In two passes, since two may have swapped their names.
  for_each(update.names(),
           [&](const Name* it) { entities.rename(tracked(it->index()).entity, ""); });
  for_each(update.names(), [&](const Name* it) {
    entities.rename(tracked(it->index()).entity, text_of(it->name()));
  });
}

void Mirror::apply_changes(const ComponentChanges& changes) {
  expect(changes.component() < types_.size(), "the number of a component");
  const Type& type = *types_[changes.component()];
  Entities& entities = world_.entities();
  for_each(changes.removed(), [&](std::uint32_t index) {
    entities.remove(tracked(index).entity, type);
    if (&type == type_of<Position>().get()) tracked(index).at = {};
  });
  std::string_view values = bytes_in(changes.values());
  for_each(changes.changed(), [&](std::uint32_t index) {
    const Entity entity = tracked(index).entity;
    if (entities.get(entity, type) == nullptr) entities.add(entity, type, nullptr);
    decode(type, entities.write(entity, type), 1, values);
  });
}

void Mirror::apply_moves(std::string_view moves) {
  for (std::uint32_t index = 0; !moves.empty();) {
    auto& [entity, at] = tracked(index += take_varint(moves));
    for (std::uint64_t& steps : at) steps += take_signed(moves);
    world_.entities().add(entity,
                          Position{{to_metres(at[0], precision_), to_metres(at[1], precision_),
                                    to_metres(at[2], precision_)}});
  }
}

Mirror::Tracked& Mirror::tracked(std::uint32_t index) {
  const auto found = tracked_.find(index);
  expect(found != tracked_.end(), "the index of an entity");
  return found->second;
}

}  // namespace corrie::wire
