#include <cmath>
#include <limits>
#include <map>

#include "world/rooms.hpp"

namespace corrie {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr double endless = std::numeric_limits<double>::infinity();

struct Marked {
  static auto describe() { return Record<Marked>("marked"); }
};

double length_of(Vec3 v) {
  return std::sqrt(v.x * v.x + v.y * v.y + v.z * v.z);
}

// A realm of entities that come, go and move at random, searched both ways.
class Trial {
 public:
  Trial(RealmOptions options, Vec3 centre, double spread, std::uint64_t seed)
      : realm_(world_.open_realm(std::move(options))),
        centre_(centre),
        spread_(spread),
        dice_(seed) {}

  void spawn(std::size_t count) {
    for (std::size_t n = 0; n < count; ++n) {
      const Position at = {point()};
      const std::array<Entities::Part, 2> parts = {
          {{type_of<Position>().get(), &at}, {type_of<Health>().get()}}};
      // One in main at the very same place, which no search may find.
      world_.entities().spawn(at);
      world_.entities().spawn_into({&all_.emplace_back(), 1}, realm_.index,
                                   std::span(parts).first(dice_.fraction() < 0.1 ? 2 : 1));
    }
  }

  void churn() {
    Entities& entities = world_.entities();
    for (int n = 0; n < 5; ++n) {
      const Entity entity = all_[dice_.bits() % all_.size()];
      if (!entities.alive(entity)) continue;
      if (n == 0) entities.destroy(entity);
      if (n == 1) entities.add<Health>(entity);
      if (n > 1) *entities.write<Position>(entity) = {point()};
    }
    spawn(2);
    if (dice_.fraction() < 0.5) world_.step();
  }

  // Returns how many were found in all.
  std::size_t compare() {
    const Space space = world_.realm(realm_).space();
    const Vec3 from = point();
    const double radius = spread_ * std::pow(10, dice_.between(-2, 0.5));
    const auto near = where([&](Vec3 at) { return length_of(at - from) <= radius; });
    EXPECT_EQ(sorted_ids(space.within(from, radius)), near);

    std::vector<Entity> healthy = near;
    std::erase_if(healthy, [&](Entity entity) { return !world_.entities().get<Health>(entity); });
    EXPECT_EQ(sorted_ids(space.with<Health>().within(from, radius)), healthy);
    EXPECT_EQ(space.without<Health>().within(from, radius).size(), near.size() - healthy.size());

    const Vec3 size = {radius, radius * dice_.between(0, 2), radius * dice_.between(0, 2)};
    const Bounds box = {from, from + size};
    EXPECT_EQ(sorted_ids(space.inside(box)), where([&](Vec3 at) { return box.contains(at); }));

    compare_nearest(space, from, 1 + dice_.bits() % 9, dice_.fraction() < 0.5 ? radius : endless);
    return near.size() + compare_ray(space, from, radius);
  }

 private:
  // A fifth are on a coarse lattice, and so on the edges of cells and on top of each other.
  Vec3 point() {
    const bool coarse = dice_.fraction() < 0.2;
    const auto axis = [&] {
      const double offset = dice_.between(-spread_, spread_);
      return coarse ? std::round(offset / 8) * 8 : offset;
    };
    return centre_ + Vec3{axis(), axis(), axis()};
  }

  std::vector<Entity> where(const std::function<bool(Vec3)>& holds) const {
    std::vector<Entity> ids;
    world_.realm(realm_).query().each([&](Entity entity, const Position& at) {
      if (holds(at)) ids.push_back(entity);
    });
    std::ranges::sort(ids);
    return ids;
  }

  void compare_nearest(const Space& space, Vec3 from, std::size_t count, double radius) const {
    std::vector<double> expected;
    for (const Vec3 at : positions_in(world_.realm(realm_))) {
      if (length_of(at - from) <= radius) expected.push_back(length_of(at - from));
    }
    std::ranges::sort(expected);
    expected.resize(std::min(count, expected.size()));
    std::vector<double> distances;
    for (const FoundEntity& found : space.nearest(from, count, radius)) {
      EXPECT_EQ(world_.realm_of(found.entity).id(), realm_);
      distances.push_back(length_of(*world_.entities().get<Position>(found.entity) - from));
    }
    EXPECT_EQ(distances, expected);
  }

  // The distance from the line comes from the cross product, which the search does not use.
  std::size_t compare_ray(const Space& space, Vec3 from, double radius) {
    const Vec3 origin = from + Vec3{0.013, 0.017, 0.019};
    const Vec3 way = dice_.fraction() < 0.2 ? Vec3{0, 0, -3} : point() - origin;
    const Ray ray = {origin, way, dice_.fraction() < 0.5 ? endless : 4 * radius, radius / 8};
    const std::vector<FoundEntity> hits = space.along(ray);
    EXPECT_TRUE(std::ranges::is_sorted(hits, {}, &FoundEntity::distance));
    EXPECT_EQ(sorted_ids(hits), where([&](Vec3 at) {
                const Vec3 d = at - origin;
                const double along = (d.x * way.x + d.y * way.y + d.z * way.z) / length_of(way);
                const Vec3 cross = {d.y * way.z - d.z * way.y, d.z * way.x - d.x * way.z,
                                    d.x * way.y - d.y * way.x};
                return along >= 0 && along <= ray.length &&
                       length_of(cross) / length_of(way) <= ray.radius;
              }));
    return hits.size();
  }

  World world_{{.threads = 1}};
  RealmId realm_;
  Vec3 centre_;
  double spread_;
  Dice dice_;
  std::vector<Entity> all_;
};

TEST(Space, EverySearchAgreesWithBruteForceOnEveryKindOfGrid) {
  const Bounds cube = {{-64, -64, -64}, {64, 64, 64}};
  const Vec3 far = {-1e6, 0, 1e6};
  std::vector<Trial> trials;
  trials.emplace_back(RealmOptions{}, Vec3{}, 100, 1);
  trials.emplace_back(RealmOptions{}, far, 50, 2);
  trials.emplace_back(RealmOptions{.bounds = cube}, Vec3{}, 100, 3);  // many are strays
  trials.emplace_back(RealmOptions{.bounds = cube, .grid = {{.cell_size = 128}}}, Vec3{}, 60, 4);
  trials.emplace_back(RealmOptions{.grid = {{.cell_size = 16, .flat = true}}}, Vec3{}, 100, 5);
  trials.emplace_back(RealmOptions{.grid = {{.cell_size = 0.01}}}, Vec3{}, 2e4, 6);
  trials.emplace_back(RealmOptions{.grid = {{.hysteresis = 3, .tiers = {20}}}}, far, 40, 7);
  for (Trial& trial : trials) {
    trial.spawn(1000);
    std::size_t found = 0;
    for (int round = 0; round < 150 && !HasFailure(); ++round) {
      found += trial.compare();
      trial.churn();
    }
    EXPECT_GT(found, 1000U);
  }
}

TEST(Space, SearchesAgreeWithBruteForceInACrowdOfManyChunks) {
  Trial trial({}, {}, 300, 8);
  trial.spawn(80'000);
  for (int round = 0; round < 8; ++round) {
    trial.compare();
    trial.churn();
  }
}

TEST(Space, ASearchAnswersInOneRealmThoughOthersHaveEntitiesAtTheSamePlace) {
  World world;
  const RealmId cellar = world.open_realm();
  const Vec3 at = {1, 2, 3};
  const std::map<RealmIndex, Entity> own = {{0, spawn_at(world, main_realm, at)},
                                            {1, spawn_at(world, cellar, at)}};
  for (const RealmId realm : world.realms()) {
    const Space space = world.realm(realm).space();
    for (const auto& found : {space.within(at, 100), space.inside({at, at}), space.nearest({}, 5),
                              space.along({{}, at})}) {
      EXPECT_THAT(sorted_ids(found), ElementsAre(own.at(realm.index)));
    }
  }
}

TEST(Space, AMillimetreIsToldApartAThousandKilometresOut) {
  for (const double x : {1e6, -1e6}) {
    World world;
    const RealmId space = world.open_realm(
        {.bounds = {{{-2e6, -2e6, -2e6}, {2e6, 2e6, 2e6}}}, .grid = {{.cell_size = 500}}});
    const Entity still = spawn_at(world, space, {x, 0, 0});
    const Entity mover = spawn_at(world, main_realm, {}, {{"velocity", Vec3{0.0002, 0, 0}}});
    world.apply(Teleport{mover, world.realm(space).name(), Vec3{x, 0, 0}});
    world.add_system(
        {.name = "drift", .reads = {"velocity"}, .writes = {"position"}, .run = [](Tick& tick) {
           tick.query().each(
               [&](Position& at, const Velocity& v) { at = {at + v * tick.seconds()}; });
         }});
    world.step(100);
    EXPECT_NEAR(world.entities().get<Position>(mover)->x - x, 0.001, 1e-7);
    EXPECT_THAT(sorted_ids(world.realm(space).space().within({x, 0, 0}, 0.0009)),
                ElementsAre(still));
    EXPECT_EQ(world.realm(space).space().within({x, 0, 0}, 0.0011).size(), 2U);
  }
}

TEST(Space, ItKeepsThePositionsThatItWasTakenWith) {
  World world;
  const Entity entity = spawn_at(world, main_realm, {1, 1, 1});
  const Space before = world.realm().space();
  World fork = world.fork();
  fork.entities().write<Position>(entity)->x = 30;
  EXPECT_EQ(world.realm().space().nearest({}).at(0).position.x, 1);
  world.entities().write<Position>(entity)->x = 50;
  EXPECT_EQ(before.nearest({}).at(0).position.x, 1);
  EXPECT_EQ(world.realm().space().nearest({}).at(0).position.x, 50);
  EXPECT_EQ(fork.realm().space().nearest({}).at(0).position.x, 30);
}

TEST(Space, ASystemSeesWhatEarlierOnesMovedAndNotWhatItMovesItself) {
  World world({.threads = 1});
  spawn_at(world, main_realm, {0, 0, 0});
  std::vector<double> seen;
  const auto shift = [&](Tick& tick) {
    tick.query().each([&](Position& at) {
      at.x += 100;
      seen.push_back(tick.space().nearest({}).at(0).position.x);
    });
  };
  world.add_system({.name = "a", .writes = {"position"}, .spatial = true, .run = shift});
  world.add_system({.name = "b", .writes = {"position"}, .spatial = true, .run = shift});
  world.step(2);
  EXPECT_THAT(seen, ElementsAre(0, 100, 200, 300));
}

TEST(Space, SearchingChangesNoHash) {
  const SpatialGrid grid = {.hysteresis = 1, .tiers = {8}};
  World world({.grid = grid});
  for (int n = 0; n < 50; ++n)
    spawn_at(world, main_realm, {n * 1., 0, 0}, {{"viewpoint", Value::table()}});
  world.add_system(wander());
  World searched = world.fork();
  for (int tick = 0; tick < 20; ++tick) {
    EXPECT_EQ(searched.realm().space().within({}, endless).size(), 50U);
    searched.step();
  }
  world.step(20);
  EXPECT_EQ(searched.hash(), world.hash());
}

TEST(Space, AnEntityWithNoFinitePositionIsNeverFound) {
  World world;
  EXPECT_THAT(world.realm().space().nearest({}), IsEmpty());
  EXPECT_THAT(world.realm().space().along({{}, {1, 0, 0}}), IsEmpty());
  world.entities().spawn(Position{{std::nan(""), 0, 0}});
  world.entities().spawn(Position{{0, endless, 0}});
  world.entities().spawn(Health{});
  const Entity sound = world.entities().spawn(Position{{1e12, 0, 0}});
  const Space space = world.realm().space();
  EXPECT_THAT(sorted_ids(space.nearest({}, 9)), ElementsAre(sound));
  EXPECT_THAT(sorted_ids(space.along({{}, {1e-300, 0, 0}, endless, endless})), ElementsAre(sound));
}

TEST(Space, ASenselessSearchIsRefused) {
  World world;
  world.entities().define<Marked>(Role::sparse);
  spawn_at(world, main_realm, {});
  const Space space = world.realm().space();
  EXPECT_THAT(refusal([&] { (void)space.within({}, -1); }), HasSubstr("radius"));
  EXPECT_THAT(refusal([&] { (void)space.nearest({std::nan(""), 0, 0}); }), HasSubstr("centre"));
  EXPECT_THAT(refusal([&] { (void)space.inside({{1, 0, 0}, {}}); }), HasSubstr("low corner"));
  EXPECT_THAT(refusal([&] { (void)space.along({}); }), HasSubstr("direction"));
  EXPECT_THAT(refusal([&] { (void)space.with<Marked>(); }), HasSubstr("\"marked\""));
  EXPECT_THAT(refusal([&] {
                world.entities().query().each([&](Position&) { (void)world.realm().space(); });
              }),
              HasSubstr("before the query"));
  world.add_system({.name = "peek", .run = [](Tick& tick) { (void)tick.space(); }});
  EXPECT_THAT(refusal([&] { world.step(); }), HasSubstr("`spatial`"));
}

TEST(Cells, OccupancyIsCountedForARealmAndForEachArchetypeInIt) {
  World world;
  const RealmId yard = world.open_realm(
      {.bounds = {{{-20, 0, -20}, {20, 100, 20}}}, .grid = {{.cell_size = 10, .flat = true}}});
  spawn_at(world, main_realm, {});
  spawn_at(world, yard, {-19, 0, -19});
  spawn_at(world, yard, {-11, 99, -11});
  spawn_at(world, yard, {-15, 5, -15}, {{"health", Value::table()}});
  world.entities().write<Position>(spawn_at(world, yard, {}))->x = 25;

  const Occupancy all = world.realm(yard).occupancy();
  EXPECT_THAT((std::array{all.entities, all.cells, all.fullest, all.strays}),
              ElementsAre(4, 2, 3, 1));
  EXPECT_EQ(all.extent, (Bounds{{-19, 0, -19}, {25, 99, 0}}));
  const std::vector<ArchetypeOccupancy> each = world.realm(yard).occupancy_by_archetype();
  ASSERT_EQ(each.size(), 2U);
  EXPECT_THAT(each[0].components, ElementsAre("health", "position"));
  EXPECT_THAT((std::array{each[0].entities, each[1].entities, each[1].cells, each[1].fullest}),
              ElementsAre(1, 3, 2, 2));
}

class Hysteresis : public testing::Test {
 protected:
  int cell_after_moving_to(double x) {
    world.entities().write<Position>(entity)->x = x;
    return cell();
  }
  int cell() {
    world.step();
    return world.entities().get<GridCell>(entity)->x;
  }

  const SpatialGrid grid = {.cell_size = 10, .hysteresis = 2};
  World world{{.grid = grid}};
  Entity entity = spawn_at(world, main_realm, {9, 0, 0});
};

TEST_F(Hysteresis, AnEntityKeepsItsCellUntilItHasLeftTheBand) {
  EXPECT_EQ(cell(), 0);
  EXPECT_EQ(cell_after_moving_to(11.9), 0);
  EXPECT_EQ(cell_after_moving_to(12.1), 1);
  EXPECT_EQ(cell_after_moving_to(8.1), 1);
  EXPECT_EQ(cell_after_moving_to(7.9), 0);
  EXPECT_EQ(cell_after_moving_to(-2.1), -1);
}

TEST_F(Hysteresis, AChangeOfRealmIsAlwaysACrossing) {
  world.open_realm({.name = "twin", .grid = grid});
  world.open_realm({.name = "plain"});
  EXPECT_EQ(cell(), 0);
  EXPECT_EQ(cell_after_moving_to(11), 0);
  world.apply(Teleport{entity, "twin"});
  EXPECT_EQ(cell(), 1);
  world.apply(Teleport{entity, "plain"});
  world.step();
  EXPECT_EQ(world.entities().get<GridCell>(entity), nullptr);
}

TEST(Tiers, EveryRealmHasItsOwnAndTheyFollowItsViewpoints) {
  World world({.threads = 1});
  const SpatialGrid grid = {.cell_size = 10, .flat = true, .tiers = {15, 45}};
  const std::array rooms = {world.open_realm({.grid = grid}), world.open_realm({.grid = grid})};
  for (const RealmId room : rooms) {
    for (int cell = 0; cell < 7; ++cell) spawn_at(world, room, {cell * 10. + 5, cell * 100., 5});
  }
  const auto tiers = [&](RealmId room) {
    world.step();
    std::string digits;
    world.realm(room).query().without<Viewpoint>().each(
        [&](const GridCell& cell) { digits += std::to_string(cell.tier); });
    return digits;
  };
  const Entity eye = spawn_at(world, rooms[0], {5, 0, 5}, {{"viewpoint", Value::table()}});
  EXPECT_EQ(tiers(rooms[0]), "0011122");
  EXPECT_EQ(tiers(rooms[1]), "2222222");
  world.entities().write<Position>(eye)->x = 65;
  EXPECT_EQ(tiers(rooms[0]), "2211100");
  world.apply(Teleport{eye, world.realm(rooms[1]).name(), Vec3{35, 0, 5}});
  EXPECT_EQ(tiers(rooms[0]), "2222222");
  EXPECT_EQ(tiers(rooms[1]), "1100011");
  for (int n = 0; n < 20; ++n)
    spawn_at(world, rooms[1], {5, 0, n * 10.}, {{"viewpoint", Value::table()}});
  EXPECT_EQ(tiers(rooms[1]), "0000011");
}

}  // namespace
}  // namespace corrie
