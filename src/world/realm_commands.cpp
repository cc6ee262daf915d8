#include "world/realm_commands.hpp"

#include <fmt/format.h>

#include "corrie/error.hpp"
#include "ecs/realm_rows.hpp"
#include "world/bodies_stage.hpp"
#include "world/founding.hpp"
#include "world/kinds.hpp"

namespace corrie {
namespace {

class CarryOutOnRealm {
 public:
  CarryOutOnRealm(WorldState& state, RealmIndex index)
      : state_(state), realms_(state.realms), entities_(state.population.entities), index_(index) {}

  Outcome operator()(const OpenRealm& command) const {
    const RealmOptions& options = command.options;
    if (const auto known = realms_.find(options.name)) return reopen(*known, options);

    Charter charter = charter_for(options, realms_);
    const std::optional<RealmId> model = charter.model;
    Page<Realm> land =
        land_for(command, model ? level_land(model->index) : realms_[0].realm, state_.jobs);
    const RealmId id = realms_.add(std::move(charter), std::move(land), entities_);
    if (options.pinned) change(id.index, [](RealmSlot& slot) { slot.pace.pins = 1; });
    settle(state_, id.index);
    return {model ? copy_entities(model->index, id.index) : std::vector<Entity>(), id};
  }

  Outcome operator()(const SetRealm& command) const {
    change(index_, [&](RealmSlot& slot) {
      Charter& charter = slot.charter.write();
      const Unobserved before = charter.when_unobserved;
      charter.when_unobserved = command.when_unobserved.value_or(before);
      charter.divisor = command.divisor.value_or(charter.divisor);
      charter.sleep_after = command.sleep_after.value_or(charter.sleep_after);
      if (command.tags) charter.tags = in_order(*command.tags);
      if (charter.when_unobserved != before) slot.wake(state_.tick());
    });
    settle(state_, index_);
    return {};
  }

  Outcome operator()(const ResetRealm& command) const {
    require_not_closing(slot());
    const RealmIndex model = command.like.empty() ? own_model() : realms_.named(command.like);
    if (model == index_) throw Error(fmt::format("realm {} cannot be reset to itself", name()));
    require_same_shape(slot(), realms_[model]);

    Page<Realm> land = level_land(model);
    if (command.seed && *command.seed != land->seed()) land.write().set_seed(*command.seed);
    destroy_all(entities_, index_);
    change(index_, [&](RealmSlot& slot) {
      slot.realm = land;
      slot.wake(state_.tick());
      slot.pace.resumed = slot.pace.visited = slot.pace.stepped = state_.tick();
    });
    settle(state_, index_);
    store_of(entities_).realm(index_).events = {};
    return {copy_entities(model, index_)};
  }

  Outcome operator()(const EmptyRealm& /*command*/) const {
    destroy_all(entities_, index_);
    return {};
  }

  Outcome operator()(const CloseRealm& /*command*/) const {
    if (index_ == main_realm.index) throw Error("the main realm cannot be closed");
    if (const std::size_t children = realms_.children(index_)) {
      throw Error(
          fmt::format("realm {} is the parent of {} more; close them first", name(), children));
    }
    change(index_, [](RealmSlot& slot) { slot.pace.closing = true; });
    return {};
  }

  Outcome operator()(const Pin& /*command*/) const {
    change(index_, [&](RealmSlot& slot) {
      slot.wake(state_.tick());
      ++slot.pace.pins;
    });
    return {};
  }

  Outcome operator()(const Unpin& /*command*/) const {
    if (slot().pace.pins == 0) throw Error(fmt::format("realm {} is not pinned", name()));
    change(index_, [&](RealmSlot& slot) {
      slot.pace.watched = state_.tick();
      --slot.pace.pins;
    });
    settle(state_, index_);
    return {};
  }

  Outcome operator()(const Wake& /*command*/) const {
    wake(state_, index_);
    return {};
  }

  Outcome operator()(const Reseed& command) const {
    const std::uint64_t shift = command.seed - slot().realm->seed();
    const RealmIndex end = command.all ? realms_.slot_count() : index_ + 1;
    for (RealmIndex index = command.all ? 0 : index_; shift != 0 && index < end; ++index) {
      if (!realms_[index].in_use()) continue;
      realms_.write(index).catch_up(state_.tick(), state_.jobs);
      change(index,
             [&](RealmSlot& slot) { slot.realm.write().set_seed(slot.realm->seed() + shift); });
    }
    return {};
  }

  template <class Other>
  Outcome operator()(const Other& /*command*/) const {
    static_assert(!RealmAction<Other> || std::same_as<Other, Teleport>);
    return {};
  }

 private:
  [[nodiscard]] const RealmSlot& slot() const { return realms_[index_]; }
  [[nodiscard]] std::string name() const { return quote(slot().charter->name); }
  void change(RealmIndex index, FunctionRef<void(RealmSlot&)> edit) const {
    realms_.change(index, entities_, edit);
  }

  [[nodiscard]] Outcome reopen(RealmIndex index, const RealmOptions& options) const {
    require_not_closing(realms_[index]);
    require_agreement(realms_, index, options);
    if (options.pinned && realms_[index].pace.pins == 0) CarryOutOnRealm(state_, index)(Pin{});
    CarryOutOnRealm(state_, index)(
        SetRealm{options.when_unobserved, options.divisor, options.sleep_after, options.tags});
    return {.realm = realms_.id_of(index)};
  }

  [[nodiscard]] RealmIndex own_model() const {
    const std::optional<RealmId> model = slot().charter->model;
    if (model && realms_.has(*model)) return model->index;
    throw Error(fmt::format(R"(realm {} {}; say with "like" which realm it is to become)", name(),
                            model ? "was opened like one that has gone" : "is no copy of another"));
  }

  // The land as it would be now, if the realm were not divided. The realm itself is left as it is.
  [[nodiscard]] Page<Realm> level_land(RealmIndex index) const {
    RealmSlot copy = realms_[index];
    copy.catch_up(state_.tick(), state_.jobs);
    return copy.realm;
  }

  [[nodiscard]] std::vector<Entity> copy_entities(RealmIndex from, RealmIndex to) const {
    store_of(entities_).realm(to).births = store_of(entities_).realm(from).births;
    std::vector<Entity> copies = copy_all(entities_, from, to);
    copy_bodies(state_, from, to, copies);
    return copies;
  }

  WorldState& state_;
  Realms& realms_;
  Entities& entities_;
  RealmIndex index_;
};

void check_position(Vec3 position) {
  const Range range = type_of<Position>()->fields.front().range;
  if (widened({}, range.max).contains(position)) return;
  throw Error(fmt::format("a position lies within {} m of the origin, and [{}, {}, {}] does not",
                          range.max, position.x, position.y, position.z));
}

std::vector<Entity> carried_by(const Entities& entities, Entity carrier) {
  std::vector<Entity> load;
  const auto* const mover = entities.get<Mover>(carrier);
  if (mover == nullptr || mover->carry == 0) return load;
  entities.query().in(entities.realm_of(carrier)).each([&](Entity item, const Transit& transit) {
    if (transit.carrier == carrier && item != carrier) load.push_back(item);
  });
  return load;
}

}  // namespace

void check_realm_command(const Realms& realms, const Command& command) {
  const auto check_target = [&](const std::string& name, std::optional<Vec3> position) {
    if (const auto index = realms.find(name)) check_entry(realms[*index], position);
  };
  if (const auto* const spawn = std::get_if<Spawn>(&command.action)) {
    const auto index = realms.find(command.realm);
    // Without bounds, the position is left to be checked as the component that it is.
    const bool bounded = index && realms[*index].charter->bounds;
    check_target(command.realm, bounded ? spawn->position : std::nullopt);
  } else if (const auto* const teleport = std::get_if<Teleport>(&command.action)) {
    if (teleport->position) check_position(*teleport->position);
    check_target(teleport->to, teleport->position);
  } else if (const auto* const open = std::get_if<OpenRealm>(&command.action)) {
    check_options(open->options);
    static_cast<void>(Settings().tuned(open->tune));
  } else if (const auto* const set = std::get_if<SetRealm>(&command.action)) {
    check_options({.divisor = set->divisor.value_or(1),
                   .tags = set->tags.value_or(std::vector<std::string>())});
  }
}

Outcome carry_out(const Action& action, RealmIndex index, WorldState& state) {
  return std::visit(CarryOutOnRealm(state, index), action);
}

void check_entry(const RealmSlot& slot, std::optional<Vec3> position) {
  require_not_closing(slot);
  if (!position) return;
  check_position(*position);
  const std::optional<Bounds>& bounds = slot.charter->bounds;
  if (!bounds || bounds->contains(*position)) return;
  throw Error(fmt::format("{} is outside realm {}, whose bounds are [{}, {}]", to_json(*position),
                          quote(slot.charter->name), to_json(bounds->low), to_json(bounds->high)));
}

void relocate(Entities& entities, Entity entity, RealmIndex to, std::optional<Vec3> position) {
  entities.remove<GridCell>(entity);  // however short the jump, no hysteresis holds it back
  const std::vector<Entity> load =
      entities.realm_of(entity) != to ? carried_by(entities, entity) : std::vector<Entity>();
  store_of(entities).move(entity, to);
  if (position) entities.add(entity, Position{*position});
  for (const Entity item : load) relocate(entities, item, to, position);
}

void wake(WorldState& state, RealmIndex index) {
  state.realms.change(index, state.population.entities,
                      [&](RealmSlot& slot) { slot.wake(state.tick()); });
}

void settle(WorldState& state, RealmIndex index) {
  const RealmSlot& current = state.realms[index];
  if (current.pace.dormant || !current.drowsy(state.tick())) return;
  state.realms.change(index, state.population.entities,
                      [](RealmSlot& slot) { slot.pace.dormant = true; });
  state.spaces.forget(index);
}

void remove_closed(WorldState& state) {
  Entities& entities = state.population.entities;
  for (const RealmIndex index : std::vector(state.realms.closing())) {
    if (entities.size(index) > 0) continue;
    state.realms.remove(index, entities);
    state.spaces.forget(index);
  }
}

}  // namespace corrie
