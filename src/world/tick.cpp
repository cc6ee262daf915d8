#include "world/tick.hpp"

#include <exception>
#include <vector>

#include "core/failures.hpp"
#include "spatial/filing.hpp"
#include "world/bodies_stage.hpp"
#include "world/dispatch.hpp"
#include "world/life_stage.hpp"
#include "world/pieces_stage.hpp"
#include "world/realm_commands.hpp"
#include "world/streaming_stage.hpp"

namespace corrie {
namespace {

class Round final : public detail::Host {
 public:
  // Which realms run, and for how many ticks, is decided here once and for all.
  Round(const World& world, WorldState& state)
      : state_(state), entities_(state.population.entities), tick_(state.tick() + 1) {
    const Rota& rota = state.realms.rota();
    due_ = rota.due(tick_);
    const bool everywhere = state.population.scheduler.any_at_full_rate();
    const std::vector<RealmIndex> visited = everywhere ? rota.awake() : due_;
    visits_.reserve(visited.size());
    for (const RealmIndex index : visited) visits_.push_back(visit_to(index, world));
  }

  // If this fails, the tick has not begun.
  void stream() { follow_observers(state_, due_); }

  void file() {
    for (const RealmIndex index : due_) {
      const Charter& charter = *state_.realms[index].charter;
      if (!needs_filing(charter.grid)) continue;
      // The last filing and the commands before it share a stamp, so that tick is looked at again.
      RealmSlot& slot = state_.realms.write(index);
      const std::uint64_t since = std::max<std::uint64_t>(slot.pace.visited, 1) - 1;
      file_entities(entities_, index, charter.lattice(), charter.grid.tiers, since, slot.outlook);
    }
  }

  void run_systems() {
    keep_going([&] { state_.population.scheduler.run(entities_, visits_, later_); });
  }

  void run_life() {
    keep_going([&] { live_until(tick_, due_, state_); });
  }

  void run_bodies() {
    keep_going([&] { follow_bodies(state_, due_); });
    keep_going([&] { move_bodies(state_, due_, tick_); });
  }

  void run_fracture() {
    keep_going([&] { fracture(state_, due_, tick_, later_); });
  }

  void run_land() {
    std::vector<RealmSlot*> slots;
    slots.reserve(due_.size());
    for (const RealmIndex index : due_) slots.push_back(&state_.realms.write(index));
    note(first_failure(state_.jobs, slots.size(), 1, [&](std::size_t at) {
      slots[at]->pace.visited = tick_;
      slots[at]->catch_up(tick_, state_.jobs);
    }));
    keep_going([&] { stir_pieces(state_, due_); });
  }

  // A realm that sleeps at this fence and is entered at it ends up awake.
  void end() {
    keep_going([&] { fence(entities_, later_); });
    keep_going([&] { follow_bodies(state_, due_); });
    keep_going([&] { follow_bodies(state_, entered_); });
    for (const RealmIndex index : due_) settle(state_, index);
    for (const RealmIndex index : entered_) wake(state_, index);
    remove_closed(state_);
    if (failure_) std::rethrow_exception(failure_);
  }

  Space space(RealmIndex realm) override {
    return state_.spaces.space(entities_, realm, state_.realms[realm].charter->lattice());
  }
  void check_entry(RealmId realm, std::optional<Vec3> position) override {
    corrie::check_entry(state_.realms.at(realm), position);
  }
  void teleport(Entity entity, RealmIndex to, std::optional<Vec3> position) override {
    relocate(entities_, entity, to, position);
    entered_.push_back(to);
  }
  std::span<const RealmIndex> listeners(RealmIndex realm) override {
    return state_.realms.listeners(realm);
  }

 private:
  Visit visit_to(RealmIndex index, const World& world) {
    const RealmSlot& slot = state_.realms[index];
    const Pace& pace = slot.pace;
    const bool due = tick_ % slot.period() == pace.phase;
    return {.realm = {index, slot.generation},
            .name = slot.charter->name,
            .tags = slot.charter->tags,
            .clock = slot.realm->tick() + (tick_ - pace.stepped),
            .seconds = 1 / slot.realm->tick_rate(),
            .paced = {pace.visited, due ? pace.owed(tick_) : 0},
            .full_rate = {pace.resumed == tick_ - 1 ? pace.visited : tick_ - 1},
            .flavours = &state_.population.flavours,
            .world = &world,
            .host = this};
  }

  // Whatever fails, the tick still ends, so that every clock agrees.
  void keep_going(FunctionRef<void()> stage) {
    try {
      stage();
    } catch (...) {
      note(std::current_exception());
    }
  }
  void note(const std::exception_ptr& failure) {
    if (!failure_) failure_ = failure;
  }

  WorldState& state_;
  Entities& entities_;
  std::uint64_t tick_;  // the one under way
  std::vector<RealmIndex> due_, entered_;
  std::vector<Visit> visits_;
  Deferred later_;
  std::exception_ptr failure_;
};

}  // namespace

void run_tick(World& world) {
  land_commands(world);
  StageClock& watch = state_of(world).stage_clock;
  Tracer* const tracer = state_of(world).tracer.get();
  watch.lap(TickStage::commands, tracer);
  Round round(world, state_of(world));
  const auto stage = [&](TickStage name, void (Round::*run)()) {
    (round.*run)();
    watch.lap(name, tracer);
  };
  stage(TickStage::streaming, &Round::stream);
  stage(TickStage::filing, &Round::file);
  stage(TickStage::systems, &Round::run_systems);
  stage(TickStage::life, &Round::run_life);
  stage(TickStage::bodies, &Round::run_bodies);
  stage(TickStage::fracture, &Round::run_fracture);
  stage(TickStage::water, &Round::run_land);
  stage(TickStage::fence, &Round::end);
}

}  // namespace corrie
