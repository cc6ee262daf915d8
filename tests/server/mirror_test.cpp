#include <fmt/core.h>

#include <map>

#include "fair.hpp"

namespace corrie {
namespace {

// What a client should have of an entity is worked out here from the tables, and from nothing that
// the server uses to send it.
std::map<std::uint64_t, std::string> rows_within(const World& world, const std::string& realm,
                                                 const Box& region, double precision) {
  const EntityTable table(world, {.realm = realm});
  const Int3 size = world.realm(realm).size();
  std::map<std::uint64_t, std::string> rows;
  for (std::size_t at = 0; at < table.size(); ++at) {
    Value row = table.row(at);
    row["realm"] = {};
    if (const auto* const position = world.entities().get<Position>(table.entity(at))) {
      const auto inside = [&](double metres, int low, int high, int side) {
        const double voxel = side > 0 ? std::clamp(metres, 0., side - 1.) : metres;
        return voxel >= low && voxel < high;
      };
      if (!inside(position->x, region.low.x, region.high.x, size.x) ||
          !inside(position->z, region.low.z, region.high.z, size.z)) {
        continue;
      }
      const auto rounded = [&](double metres) {
        return precision > 0 ? std::nearbyint(metres / precision) * precision + 0. : metres;
      };
      row["position"] = Vec3{rounded(position->x), rounded(position->y), rounded(position->z)};
    }
    rows[table.entity(at).id()] = to_json(row);
  }
  return rows;
}

void expect_mirrored(Client& client, const World& world, double precision) {
  client.apply({});
  const World& mirror = client.world();
  const RealmView realm = world.realm(client.realm());
  const Box region = client.region();
  EXPECT_EQ(mirror.tick(), world.tick());
  EXPECT_EQ(mirror.realm().tick(), realm.tick());
  EXPECT_EQ(mirror.constants(), realm.constants());
  EXPECT_EQ(mirror.climate(), realm.climate());
  EXPECT_EQ(mirror.flavours().to_value(), world.flavours().to_value());
  const auto expected = rows_within(world, client.realm(), region, precision);
  const Box everywhere = {{-100'000, 0, -100'000}, {100'000, 1, 100'000}};
  EXPECT_EQ(rows_within(mirror, "main", everywhere, 0), expected);

  ASSERT_EQ(mirror.size(), realm.size());
  if (realm.size() == Int3{}) return;
  for (const Layer layer : {Layer::material, Layer::solid, Layer::biomass, Layer::mass,
                            Layer::water, Layer::ice, Layer::soaked, Layer::vapour, Layer::cloud}) {
    EXPECT_TRUE(mirror.layer<float>(layer, region).values() ==
                realm.layer<float>(layer, region).values())
        << name_of(layer);
  }
  const std::vector solid = realm.layer(Layer::solid, region).values();
  std::int64_t held = 0;  // anywhere, so that nothing is left of what was once in view
  mirror.for_each(Layer::solid, mirror.bounds(), [&](Int3 /*at*/, double /*units*/) { ++held; });
  EXPECT_EQ(held, std::ssize(solid) - std::ranges::count(solid, 0));
}

class RandomPlay {
 public:
  explicit RandomPlay(std::uint64_t seed) : dice_(seed) {}

  int below(int count) { return static_cast<int>(dice_.bits() % count); }
  std::string realm() { return std::array{"main", "main", "main", "cellar", "space"}.at(below(5)); }

  std::string command(const World& world) {
    const std::string where = realm();
    const Int3 size = where == "main" ? Int3{100, 38, 70} : Int3{16, 6, 16};
    const Int3 at = {below(size.x), 1 + below(below(2) == 0 ? size.y : 4), below(size.z)};
    const std::string box = to_json(Box{at, at + Int3{1 + below(14), 1 + below(4), 1 + below(14)}});
    const std::string point =
        to_json(Vec3{at.x + dice_.fraction(), at.y + 1., at.z + dice_.fraction()});
    const EntityTable all(world);
    const std::uint64_t id = all.entity(below(static_cast<int>(all.size()))).id();
    const bool spared = !world.entities().name_of(Entity(id)).empty() && id <= 3;
    const int number = below(1000);
    const auto give = [&](std::string_view keys) {
      return fmt::format(R"([{{"realm": "#{}", {}}}])", world.realm(where).id().index,
                         fmt::format(fmt::runtime(keys), box, point, id, number, where));
    };
    constexpr std::array kinds = {
        R"("op": "fill", "box": {0}, "material": "soil")",
        R"("op": "fill", "box": {0}, "material": "rock")",
        R"("op": "fill", "box": {0}, "material": "air")",
        R"("op": "set_voxels", "box": {0}, "solid": 1{3}, "biomass": {3})",
        R"("op": "pour", "box": {0})",
        R"("op": "pour", "box": {0}, "amount": 300000)",
        R"("op": "drain", "box": {0})",
        R"("op": "heat", "box": {0}, "value": 40)",
        R"("op": "humidify", "box": {0}, "amount": 9000)",
        R"("op": "explode", "centre": {1}, "radius": 3)",
        R"("op": "tune", "values": {{"soaking": 2{3}, "gravity": 5.{3}}})",
        R"("op": "spawn", "flavour": "leaf", "position": {1})",
        R"("op": "spawn", "flavour": "leaf", "position": {1})",
        R"("op": "spawn", "flavour": "crate", "position": {1})",
        R"("op": "spawn", "flavour": "hero", "position": {1}, "name": "n{3}")",
        R"("op": "set", "entity": {2}, "values": {{"purse": {{"owner": "é{3}", "coins": [{3}, 2]}}}})",
        R"("op": "set", "entity": {2}, "values": {{"marked": {{"times": {3}}}, "position": {1}}})",
        R"("op": "set", "entity": {2}, "remove": ["marked", "purse"])",
        R"("op": "set", "entity": {2}, "remove": ["position"])",
        R"("op": "teleport", "entity": {2}, "to": "{4}", "position": {1})",
        R"("op": "teleport", "entity": "ada", "to": "{4}", "position": {1})",
        R"("op": "create_flavour", "name": "f{3}", "values": {{"health": {{"max": 1{3}}}}})",
        R"("op": "destroy", "entity": {2})"};
    return give(kinds.at(below(static_cast<int>(kinds.size()) - (spared ? 1 : 0))));
  }

 private:
  Dice dice_;
};

class Mirrors : public testing::TestWithParam<double> {};

TEST_P(Mirrors, EqualTheServersViewAfterRandomPlay) {
  const double precision = GetParam();
  ServerOptions options = {.port = 0, .paused = true};
  options.limits.timeout_seconds = 600;
  options.replication = {.precision = precision,
                         .layers = {"water", "flow", "cloud", "vapour", "soaked"}};
  options.realm_replication["cellar"] = options.replication;
  options.realm_replication["cellar"].every = 3;
  Server server(fair::world(), options);
  std::vector<Client> clients;
  clients.emplace_back(server.url(),
                       ClientOptions{.schema = fair::schema(), .timeout_seconds = 60});
  clients.emplace_back(server.url(), ClientOptions{.interest = {.follow = "ada", .radius = 20},
                                                   .timeout_seconds = 60});
  clients.emplace_back(server.url(),
                       ClientOptions{.interest = {.realm = "cellar"}, .timeout_seconds = 60});
  clients.emplace_back(server.url(), ClientOptions{.timeout_seconds = 60});

  RandomPlay play(precision > 0 ? 1 : 2);
  int landed = 0;
  for (int round = 0; round < 14 && !HasFailure(); ++round) {
    SCOPED_TRACE(round);
    server.pause(false);
    for (int turn = 0; turn < 16; ++turn) {
      try {
        clients[play.below(2)].apply(fair::commands(play.command(*server.world())));
        ++landed;
      } catch (const Error&) {  // such as water for a realm that has no voxels
      }
      if (turn % 8 != 0) continue;
      clients[3].look(
          {play.realm(), Int3{play.below(100), 0, play.below(70)}, "", 1 + play.below(40)});
    }
    server.pause();
    for (Client& client : clients) client.apply({});  // its realm may have had to be pinned
    for (Client& client : clients) expect_mirrored(client, *server.world(), precision);
  }
  EXPECT_GT(landed, 150);
  EXPECT_GT(server.world()->water_ledger().liquid, 0);
  EXPECT_GT(fair::sent(server, "changes"), 10 * fair::sent(server, "snapshot"));
  EXPECT_EQ(clients[1].realm(), server.world()->realm_of(clients[1].entity()).name());
  server.stop();
  EXPECT_EQ(server.world()->replay().hash(), server.world()->hash());
}

INSTANTIATE_TEST_SUITE_P(RoundedAndExact, Mirrors, testing::Values(0x1p-10, 0.));

TEST(Mirror, FollowsATravellerThroughLandThatStreams) {
  World world({.size = Int3{4096, 64, 4096}, .threads = 1});
  world.apply(SetStreaming{.radius = 96, .budget = 64, .generate = "hills"});
  world.apply(Spawn{
      .position = Vec3{100, 60, 100}, .name = "scout", .values = {{"viewpoint", Value::table()}}});
  Server server(world, {.port = 0});
  Client client(server.url(), {.interest = {.follow = "scout", .radius = 20}});
  for (const double x : {130., 3000., 100.}) {
    server.pause(false);
    client.apply({{Set{"scout", {{"position", Vec3{x, 60, 100}}}}}});
    fair::run_for(server, 2);
    server.pause();
    expect_mirrored(client, *server.world(), Replication().precision);
    EXPECT_TRUE(client.region().contains({static_cast<int>(x), 0, 100}));
  }
}

TEST(Mirror, HasTheWorldsModelsAndNoneOfItsOtherNotes) {
  World world;
  world.set_note("models", {{"cart.glb", std::string("\0\xff", 2)}});
  world.set_note("secret", 7);
  const Server server(world, {.port = 0});
  EXPECT_EQ(Client(server.url()).world().notes(),
            (Value{{"models", *world.notes().find("models")}}));
}

TEST(Mirror, KnowsWhichColumnsAreOutsideRealTerrain) {
  Heightfield field = {40, 40};
  for (int at = 0; at < 40 * 40; ++at) {
    field.heights.push_back(1200 + 0.37 * (at % 40) + 0.003 * at);
    field.outside.push_back(at % 40 + at / 40 < 12 ? 1 : 0);
  }
  World world({.edges = Edges::open, .threads = 1}, field);
  world.apply(PourDepth{0.4});
  world.step(5);
  Server server(world, {.port = 0, .paused = true});
  const Client client(server.url());
  for (const MapLayer layer : {MapLayer::ground, MapLayer::depth}) {
    EXPECT_THAT(client.world().map(layer).values,
                testing::Pointwise(testing::NanSensitiveFloatEq(), world.map(layer).values));
  }
  const auto near = [](float ours, float exact) { return !(std::abs(ours - exact) > exact / 7); };
  EXPECT_TRUE(std::ranges::equal(client.world().map(MapLayer::flow).values,
                                 world.map(MapLayer::flow).values, near));
}

}  // namespace
}  // namespace corrie
