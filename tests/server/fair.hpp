// A small hosted game: three realms, with its own components, event, system and command.
#pragma once

#include <gmock/gmock.h>

#include <chrono>
#include <cmath>
#include <thread>

#include "corrie/error.hpp"
#include "corrie/server.hpp"
#include "formats/document.hpp"

namespace corrie::fair {

struct Purse {
  std::string owner;
  std::vector<std::int32_t> coins;

  static auto describe() {
    return Record<Purse>("purse").field("owner", &Purse::owner).field("coins", &Purse::coins);
  }
};

struct Drift : Vec3 {
  static auto describe() { return detail::xyz<Drift>("drift"); }
};

struct Marked {
  std::int32_t times = 0;

  static auto describe() { return Record<Marked>("marked").field("times", &Marked::times); }
};

struct Shout {
  Entity who;
  std::string words;

  static auto describe() {
    return Record<Shout>("shout").field("who", &Shout::who).field("words", &Shout::words);
  }
};

inline Schema schema() {
  Schema all;
  all.define<Purse>();
  all.define<Drift>();
  all.define<Marked>(Role::sparse);
  all.define<Shout>(Role::event);
  return all;
}

inline std::vector<Command> commands(std::string_view json) {
  std::vector<Command> all;
  const Value list = parse_json(json, "the test");
  for (const Value& each : *list.get_if<Value::Array>()) all.push_back(Command::from(each));
  return all;
}

inline World world() {
  WorldOptions options = {
      .size = Int3{100, 40, 70}, .tick_rate = 200, .threads = 1, .schema = schema()};
  options.flavours = Flavours(options.schema, parse_json(R"({
    "hero": {"health": {}, "purse": {"owner": "nobody"}},
    "leaf": {"drift": [30, 0, -11.3]},
    "crate": {"collider": {"shape": "box", "size": [1, 1, 1]}, "rigid_body": {"mass": 1}}})",
                                                         "the test"));
  World made(options);
  for (const Command& command : commands(R"([
    {"op": "fill", "box": [[0, 0, 0], [100, 2, 70]], "material": "bedrock"},
    {"op": "open_realm", "name": "cellar", "size": [16, 8, 16], "when_unobserved": "sleep"},
    {"op": "fill", "realm": "cellar", "box": [[0, 0, 0], [16, 1, 16]], "material": "wood"},
    {"op": "open_realm", "name": "space", "bounds": [[-500, -500, -500], [500, 500, 500]]},
    {"op": "spawn", "flavour": "hero", "name": "ada", "position": [5, 2, 5]},
    {"op": "spawn", "flavour": "hero", "name": "far", "position": [95, 2, 65]},
    {"op": "spawn", "flavour": "hero", "name": "rat", "position": [5, 2, 5], "realm": "cellar"}])")) {
    made.apply(command);
  }
  made.add_system(
      {.name = "drift", .reads = {"drift"}, .writes = {"position"}, .run = [](Tick& tick) {
         const double seconds = tick.seconds();
         tick.query().each([=](Position& at, const Drift& drift) { at = {at + drift * seconds}; });
       }});
  made.define_command("shout", [](World& in, const Value& values, const std::string& realm) {
    const Value* const who = values.find("entity");
    const Shout shout = {Entity(who != nullptr ? *who->get_if<std::int64_t>() : 0),
                         *values.find("words")->get_if<std::string>()};
    in.entities().send(shout, in.realm(realm).id().index);
  });
  return made;
}

inline double metric(const Server& server, const std::string& name) {
  const std::string text = server.metrics();
  const std::size_t at = text.find("\ncorrie_" + name + ' ');
  return at == std::string::npos ? NAN : std::stod(text.substr(text.find(' ', at)));
}

inline double sent(const Server& server, const std::string& kind) {
  return metric(server, "sent_messages_total{kind=\"" + kind + "\"}");
}

// False only after so long that no machine could be that slow.
template <class Condition>
bool eventually(const Condition& holds) {
  using namespace std::chrono;
  for (const auto end = steady_clock::now() + 60s; steady_clock::now() < end;) {
    if (holds()) return true;
    std::this_thread::sleep_for(2ms);
  }
  return false;
}

inline void run_for(const Server& server, std::uint64_t ticks) {
  const std::uint64_t end = server.world()->tick() + ticks;
  ASSERT_TRUE(eventually([&] { return server.world()->tick() >= end; }));
}

}  // namespace corrie::fair
