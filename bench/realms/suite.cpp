#include <algorithm>
#include <array>
#include <cstring>
#include <memory>
#include <numeric>
#include <string>
#include <vector>

#include "corrie/corrie.hpp"
#include "measure.hpp"
#include "row.hpp"
#include "saving.hpp"

namespace corrie::bench {
namespace {

constexpr int crowd = 50'000;
constexpr Int3 room_size = {16, 8, 16};

World new_world() {
  WorldOptions options = {.threads = 1};
  options.flavours = Flavours(
      options.schema, {{"mouse", {{"velocity", Vec3{1, 0, 0}}, {"health", Value::table()}}}});
  World world(options);
  world.add_system(
      {.name = "drift", .reads = {"velocity"}, .writes = {"position"}, .run = [](Tick& tick) {
         const double seconds = tick.seconds();
         tick.query().each([=](Position& at, const Velocity& v) { at = {at + v * seconds}; });
       }});
  return world;
}

void populate(World& world, RealmId realm, std::size_t count) {
  std::vector<Entity> made(count);
  world.flavours().spawn_into(world.entities(), made, realm.index, world.flavours()["mouse"]);
}

RealmOptions sleeper(int number) {
  return {.name = "room " + std::to_string(number), .when_unobserved = Unobserved::sleep};
}

// Six walls, a doorway, and a table in a place of its own.
RealmId build_room(World& world, int number) {
  RealmOptions options = sleeper(number);
  options.size = room_size;
  const RealmId room = world.open_realm(std::move(options));
  const Int3 table = {1 + number % 13, 1, 1 + number / 13 % 13};
  world.apply(room, Fill{{{}, room_size}, "rock"});
  world.apply(room, Fill{{{1, 1, 1}, room_size - Int3{1, 1, 1}}, "air"});
  world.apply(room, Fill{{{7, 1, 0}, {9, 4, 1}}, "air"});
  world.apply(room, Fill{{table, table + Int3{2, 1, 2}}, "wood"});
  populate(world, room, 10);
  return room;
}

// Each is woken for a tick, so that whatever a realm gains by running is counted.
Row footprint(std::string name, double limit, World world, FunctionRef<RealmId(World&, int)> open) {
  const std::size_t before = resident_bytes();
  for (int number = 1; number <= crowd; ++number) world.apply(open(world, number), Wake{});
  world.step();
  const double each = static_cast<double>(resident_bytes() - before) / crowd;
  return times_more({std::move(name), "the limit", each, limit, "bytes"}, 1);
}

std::vector<Row> footprints() {
  World with_template = new_world();
  build_room(with_template, 0);
  return {footprint("an empty realm", 1000, new_world(),
                    [](World& world, int number) {
                      RealmOptions options = sleeper(number);
                      options.bounds = {{}, {64, 64, 64}};
                      options.grid = {.cell_size = 64};
                      return world.open_realm(std::move(options));
                    }),
          footprint("a room with 10 entities", 32'000, new_world(),
                    [](World& world, int number) { return build_room(world, number); }),
          footprint("a copy of that room", 6000, with_template, [](World& world, int number) {
            RealmOptions options = sleeper(number);
            options.like = "room 0";
            return world.open_realm(std::move(options));
          })};
}

// The median of many pairs. The two take turns, so that whatever else the machine does falls on
// both.
Costs race(std::string name, std::string peer, FunctionRef<void()> ours,
           FunctionRef<void()> theirs) {
  std::vector<std::pair<double, double>> pairs(501);
  for (auto& [first, second] : pairs) {
    first = best_of(3, ours).wall * 1e6;
    second = best_of(3, theirs).wall * 1e6;
  }
  std::ranges::sort(pairs, {}, [](const auto& pair) { return pair.first / pair.second; });
  const auto [first, second] = pairs[pairs.size() / 2];
  return {std::move(name), std::move(peer), first, second, "us"};
}

double mean_of(const std::vector<double>& times) {
  return std::reduce(times.begin(), times.end()) / static_cast<double>(times.size());
}

void add_sleepers(World& world) {
  for (int number = 0; number < crowd; ++number)
    populate(world, world.open_realm(sleeper(number)), 10);
}

// Whole rounds of the history are timed, since its checks and snapshots cover dormant realms too.
// The two take turns tick by tick, and each tick of a round counts at its best.
Row tick_among_sleepers() {
  World alone = new_world();
  populate(alone, main_realm, 100'000);
  const RealmId valley =
      alone.open_realm({.terrain = std::make_shared<Heightfield>(generate_valley()),
                        .climate = Climate::temperate(40)});
  alone.apply(valley, PourDepth{0.1});
  World among = alone.fork();
  add_sleepers(among);

  const std::array worlds = {&among, &alone};
  for (World* world : worlds) world->step();
  std::array<std::vector<double>, 2> best;
  best.fill(std::vector<double>(HistoryOptions().snapshot_every, 1e9));
  for (int round = 0; round < 4; ++round) {
    for (std::size_t tick = 0; tick < best[0].size(); ++tick) {
      for (const std::size_t side : {tick % 2, 1 - tick % 2}) {
        best[side][tick] =
            std::min(best[side][tick], time_of([&] { worlds[side]->step(); }).cpu * 1e3);
      }
    }
  }
  return times_more(
      {"a tick among 50,000 dormant", "alone", mean_of(best[0]), mean_of(best[1]), "ms"}, 1.02);
}

Row walk_among_others() {
  World alone = new_world();
  populate(alone, main_realm, 10'000);
  World among = alone.fork();
  add_sleepers(among);
  const auto walk = [](const World& world) {
    double sum = 0;
    for (int pass = 0; pass < 10; ++pass)
      world.realm().query().each([&](const Health& health) { sum += health.current; });
    keep(sum);
  };
  return times_more(
      race(
          "a walk among 500,000 others", "alone", [&] { walk(among); }, [&] { walk(alone); }),
      1.02);
}

// Milliseconds for each tick of 20 rounds.
std::vector<double> divided_ticks(std::uint32_t divisor) {
  World world = new_world();
  for (int number = 0; number < 2000; ++number) {
    const RealmId room = world.open_realm({.size = room_size, .divisor = divisor});
    populate(world, room, 100);
    if (number % 5 == 0) world.apply(room, Spring{{8, 0, 8}, 10'000});
  }
  world.step(std::uint64_t{4} * divisor);
  std::vector<double> ticks(std::size_t{20} * divisor);
  for (double& time : ticks) time = time_of([&] { world.step(); }).cpu * 1e3;
  return ticks;
}

// The first row compares the ticks of a round, each at its best. The second shows what that hides:
// stages that come round seldom, and in the same round for realms that were opened together.
void spread(std::vector<Row>& rows) {
  constexpr std::uint32_t divisor = 8;
  std::vector<double> ticks = divided_ticks(divisor);
  for (int again = 0; again < 4; ++again) {
    std::ranges::transform(ticks, divided_ticks(divisor), ticks.begin(), std::ranges::min);
  }
  std::vector<double> round(divisor, 1e9);
  for (std::size_t tick = 0; tick < ticks.size(); ++tick) {
    round[tick % divisor] = std::min(round[tick % divisor], ticks[tick]);
  }
  rows.push_back(times_more({"the slowest tick of a round, 2,000 divided", "the mean",
                             std::ranges::max(round), mean_of(round), "ms"},
                            1.1));
  rows.push_back(compared({"the slowest tick of 20 rounds", "the mean", std::ranges::max(ticks),
                           mean_of(ticks), "ms"}));
}

Row in_parallel() {
  World world = new_world();
  for (int number = 0; number < 1000; ++number) {
    const RealmId room = world.open_realm({.size = room_size});
    populate(world, room, 100);
    world.apply(room, Spring{{8, 0, 8}, 10'000});
  }
  world.step(20);
  const auto on = [&](int threads) {
    world.set_threads(threads);
    return best_of(50, [&] { world.step(); }).wall * 1e3;
  };
  return compared({"1,000 wet rooms, two threads", "one thread", on(2), on(1), "ms"});
}

// Each of 100,000 entities moves, and then 1,000 ask who is near.
Row searching() {
  World world = new_world();
  populate(world, main_realm, 100'000);
  Dice dice(1);
  world.entities().query().each([&](Position& at) {
    at = {{dice.between(0, 1000), 0, dice.between(0, 1000)}};
  });
  const auto cost = [&](FunctionRef<void(Vec3)> search) {
    return best_of(5,
                   [&] {
                     world.step();
                     for (int n = 0; n < 1000; ++n)
                       search({dice.between(0, 1000), 0, dice.between(0, 1000)});
                   })
               .cpu *
           1e3;
  };
  const double ours = cost([&](Vec3 centre) { keep(world.realm().space().within(centre, 8)); });
  const double scan = cost([&](Vec3 centre) {
    std::vector<Entity> near;
    world.realm().query().each([&](Entity entity, const Position& at) {
      const Vec3 d = at - centre;
      if (d.x * d.x + d.y * d.y + d.z * d.z <= 64) near.push_back(entity);
    });
    keep(near);
  });
  return compared({"a tick and 1,000 searches", "a scan for each", ours, scan, "ms"});
}

World large_world() {
  World world = [] {
    Heightfield valley = generate_valley({.columns = 512, .rows = 512, .height = 128});
    return World({.size = Int3{512, 128, 512}, .threads = 1}, valley);
  }();
  world.apply(PourDepth{0.1});
  world.entities().spawn_batch(100'000, Position{}, Velocity{}, Health{});
  world.step(2);
  return world;
}

// No deep copy can be quicker than one memcpy of the world's bytes into memory that is ready.
Row forking() {
  const std::size_t before = resident_bytes();
  const World world = large_world();
  const std::size_t bytes = resident_bytes() - before;

  const std::vector<char> from(bytes, 1);
  std::vector<char> to(bytes);
  const Time deep = best_of(10, [&] { keep(std::memcpy(to.data(), from.data(), bytes)); });
  const Time ours = best_of(1000, [&] { keep(world.fork()); });
  return times_less({"a fork", "memcpy of its " + std::to_string(bytes / 1'000'000) + " MB",
                     ours.wall * 1e6, deep.wall * 1e6, "us"},
                    100);
}

}  // namespace

std::vector<Row> run_suite() {
  std::vector<Row> rows = footprints();
  rows.push_back(tick_among_sleepers());
  rows.push_back(walk_among_others());
  spread(rows);
  rows.push_back(in_parallel());
  rows.push_back(searching());
  rows.push_back(forking());
  rows.push_back(saving(large_world()));
  return rows;
}

}  // namespace corrie::bench
