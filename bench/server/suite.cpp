// 500 sessions over loopback, in 100 realms with 50,000 moving entities. The clients run in this
// process, and so share the server's cores. Ten keep mirrors, and the others read and discard.
#include <sys/resource.h>

#include <cmath>
#include <deque>
#include <thread>

#include "client/messages.hpp"
#include "corrie/error.hpp"
#include "corrie/scene.hpp"
#include "corrie/server.hpp"
#include "measure.hpp"
#include "net/link.hpp"
#include "row.hpp"

namespace corrie::bench {
namespace {

constexpr int realm_count = 100, crowd = 500, sessions_a_realm = 5, mirror_count = 10;
constexpr int side = 96;  // voxels
constexpr double tick_rate = 20;

// Every entity walks at up to 4 m/s, and turns back at the sides.
World plaza(bool moving) {
  WorldOptions options = {.tick_rate = tick_rate};
  options.flavours =
      Flavours(options.schema, {{"walker", {{"velocity", Vec3()}, {"health", Value::table()}}}});
  World world(options);
  Dice dice(9);
  for (int number = 0; number < realm_count; ++number) {
    const RealmId realm =
        world.open_realm({.name = std::to_string(number), .size = {side, 16, side}});
    world.apply(realm, Fill{{{}, {side, 2, side}}, "soil"});
    std::vector<Entity> made(crowd);
    world.flavours().spawn_into(world.entities(), made, realm.index, world.flavours()["walker"]);
  }
  world.entities().query().each([&](Position& at, Velocity& velocity) {
    at = {{dice.between(0, side), 2, dice.between(0, side)}};
    if (moving) velocity = {{dice.between(-2.8, 2.8), 0, dice.between(-2.8, 2.8)}};
  });
  world.add_system({.name = "walk", .writes = {"position", "velocity"}, .run = [](Tick& tick) {
                      const double seconds = tick.seconds();
                      tick.query().each([=](Position& at, Editable<Velocity> velocity) {
                        at = {at + *velocity * seconds};
                        if (at.x < 0 || at.x > side)
                          velocity.write().x = std::copysign(velocity->x, -at.x);
                        if (at.z < 0 || at.z > side)
                          velocity.write().z = std::copysign(velocity->z, -at.z);
                      });
                    }});
  return world;
}

class Reading {
 public:
  explicit Reading(const Server& server) : text_(server.metrics()) {}

  double operator[](const std::string& name) const {
    const std::size_t at = text_.find("\ncorrie_" + name + ' ');
    if (at == std::string::npos) throw Error("there is no metric " + name);
    return std::stod(text_.substr(text_.find(' ', at)));
  }
  [[nodiscard]] double messages(const std::string& kind) const {
    return (*this)["sent_messages_total{kind=\"" + kind + "\"}"];
  }
  [[nodiscard]] double bytes(const std::string& kind) const {
    return (*this)["sent_bytes_total{kind=\"" + kind + "\"}"];
  }
  [[nodiscard]] double slow_tick() const {
    return 1e3 * (*this)[R"(tick_seconds{quantile="0.99"})"];
  }

 private:
  std::string text_;
};

enum class Views : std::uint8_t { none, apart, shared };

class Crowd {
 public:
  // Those that are apart each see four of their realm's nine columns or more, and no two the same.
  Crowd(const Server& server, Views views) {
    constexpr std::array<Int3, sessions_a_realm> centres = {
        {{48, 0, 48}, {24, 0, 24}, {72, 0, 24}, {24, 0, 72}, {72, 0, 72}}};
    const net::Address address = net::Address::from(server.url() + "/v1/session");
    for (int at = 0; views != Views::none && at < realm_count * sessions_a_realm; ++at) {
      const Int3 centre = centres.at(views == Views::apart ? at / realm_count : 0);
      ClientOptions options;
      options.interest = {std::to_string(at % realm_count), centre, "", 32};
      if (at < mirror_count) {
        mirrors_.emplace_back(server.url(), options);
        continue;
      }
      net::Link& link = links_.emplace_back(address);
      link.send(wire::join_message("", options.interest));
      while (link.poll(1).empty()) check(link);
    }
  }

  void read_for(double seconds) {
    for (const Stopwatch watch; watch.elapsed().wall < seconds;) {
      for (Client& client : mirrors_) client.update();
      for (net::Link& link : links_) {
        keep(link.poll(0));
        check(link);
      }
      std::this_thread::sleep_for(net::seconds(0.5 / tick_rate));
    }
  }

 private:
  static void check(const net::Link& link) {
    if (!link.failure().empty()) throw Error(link.failure());
  }

  std::deque<net::Link> links_;
  std::vector<Client> mirrors_;
};

struct Hosted {
  Reading before, after;
  double seconds = 0;

  [[nodiscard]] double gained(const std::string& name) const { return after[name] - before[name]; }
};

Hosted host(const World& world, Views views, double seconds) {
  Server server(world, {.port = 0, .paused = true});
  Crowd clients(server, views);
  clients.read_for(0.3);
  Reading before(server);
  const Stopwatch watch;
  server.pause(false);
  clients.read_for(seconds);
  server.pause();
  const double taken = watch.elapsed().wall;
  clients.read_for(0.3);
  return {std::move(before), Reading(server), taken};
}

Row changes_against_snapshots(const std::string& where, const Reading& sent) {
  return times_more({"an update of changes, " + where, "a snapshot",
                     sent.bytes("changes") / sent.messages("changes"),
                     sent.bytes("snapshot") / sent.messages("snapshot"), "bytes"},
                    0.1);
}

// One session sees all of it, once its rain has begun.
Row watch_whole(const std::string& source, std::uint64_t ticks) {
  World world = load_scene(source).world;
  world.step(ticks);
  Server server(world, {.port = 0, .paused = true});
  Client client(server.url());
  server.pause(false);
  while (client.world().tick() < ticks + 64) client.update(1);
  return changes_against_snapshots("in all of " + source, Reading(server));
}

}  // namespace

std::vector<Row> run_suite() {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);

  const World world = plaza(true);
  const Hosted alone = host(world, Views::none, 15);
  const Hosted apart = host(world, Views::apart, 15);
  const Hosted shared = host(world, Views::shared, 3);
  const Hosted still = host(plaza(false), Views::apart, 3);

  constexpr double sessions = realm_count * sessions_a_realm;
  constexpr double jitter = 1.01;  // a run may end just before a tick is due
  const Reading& sent = apart.after;
  const double updates = shared.after.messages("changes");
  const double beats = still.after.messages("heartbeat");
  return {
      times_more({"time from tick to tick, with 500 sessions", "20 ticks a second",
                  1e3 * apart.seconds / apart.gained("tick"), 1e3 / tick_rate, "ms"},
                 jitter),
      times_more({"time from update to update, for each session", "20 ticks a second",
                  1e3 * apart.seconds * sessions / sent.messages("changes"), 1e3 / tick_rate, "ms"},
                 jitter),
      compared({"99th-percentile tick", "with no clients", sent.slow_tick(),
                alone.after.slow_tick(), "ms"}),
      compared({"making a tick's updates, on a thread apart", "20 ticks a second",
                1e3 * apart.gained("replication_seconds_total") / apart.gained("tick"),
                1e3 / tick_rate, "ms"}),
      changes_against_snapshots("among those entities", sent),
      watch_whole("demo:meadow", 300),
      watch_whole("demo:valley", 600),
      times_more({"messages in a still world", "its heartbeats",
                  beats + still.after.messages("changes"), beats, "messages"},
                 1),
      times_less({"encodings, where five share each view", "updates sent",
                  shared.gained("encodings_total"), updates, "messages"},
                 sessions_a_realm / jitter)};
}

}  // namespace corrie::bench
