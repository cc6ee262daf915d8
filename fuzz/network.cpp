// What a server and a client take from each other. No socket is opened: the bytes go to the parts
// behind it.
#include <algorithm>

#include "client/mirror.hpp"
#include "corrie/table.hpp"
#include "formats/document.hpp"
#include "net/link.hpp"
#include "parser.hpp"
#include "server/configuration.hpp"
#include "server/encoder.hpp"
#include "server/gate.hpp"
#include "server/players.hpp"
#include "server/reads.hpp"

namespace corrie::fuzz {
namespace {

const ServerOptions& small_server() {
  static const ServerOptions options = {.limits = {.work = 1 << 17}};
  return options;
}

void land_commands(const std::string& input, const AccessGrant& grant) {
  const Value body = parse_json(input, "body");
  serve::Batch batch = {.grant = &grant};
  for (const Reader& item : Reader(body, "the batch").items()) {
    Value keys = item.value();
    if (grant.role == AccessRole::play) serve::screen_for_player(keys, grant.entity);
    batch.commands.push_back(Command::from(keys));
  }
  World world = yard();
  serve::land(batch, world, small_server());
  world.step(2);
  const Summary after = world.summary();
  insist(after.water.balances() && after.energy.balances(), "the ledgers balance");
}

Seeds batches() {
  Seeds seeds;
  for (Value command : *yard_scene().find("do")->get_if<Value::Array>()) {
    std::erase_if(*command.get_if<Value::Table>(),
                  [](const Value::Member& member) { return member.key == "tick"; });
    seeds.push_back("[" + to_json(command) + "]");
  }
  return seeds;
}

// The target, and then a header on each line.
void read_request(const std::string& input) {
  net::Request request = {.method = "GET", .target = input.substr(0, input.find('\n'))};
  std::size_t at = request.target.size();
  for (const char* name : {"host", "authorization", "origin"}) {
    if (at++ >= input.size()) break;
    request.headers.emplace_back(name, input.substr(at, input.find('\n', at) - at));
    at += request.headers.back().second.size();
  }
  static_cast<void>(serve::Gate(small_server()).check_source(request));
  serve::token_in(request);
  serve::Parameters parameters(request.target);
  using Read = net::Response (*)(const serve::Question&);
  for (const auto& [path, read] :
       std::initializer_list<std::pair<const char*, Read>>{{"/summary", serve::read_summary},
                                                           {"/entities", serve::read_entities},
                                                           {"/realms", serve::read_realms},
                                                           {"/realms/{realm}", serve::read_realm},
                                                           {"/flavours", serve::read_flavours},
                                                           {"/voxels", serve::read_voxels}}) {
    if (parameters.match(path)) read({yard(), parameters, small_server()});
  }
}

Seeds requests() {
  Seeds seeds = {"/summary?realm=cellar",
                 "/entities?with=position,health&where=health.max+%3E+1&limit=1&after=2",
                 "/entities?all_realms=true",
                 "/realms?tag=far",
                 "/realms/%232",
                 "/flavours?limit=2",
                 "/voxels?layer=heat&box=0,0,0,4,4,2&format=npy"};
  for (std::string& seed : seeds) seed += "\nlocalhost:80\nBearer token\nhttp://localhost:80";
  return seeds;
}

// What takes a session from one sight of the world to the next.
Seeds updates_for(const AreaOfInterest& interest, int count) {
  World world = yard();
  const AccessGrant watcher;
  const serve::Aim aim(interest, watcher, world);
  const Replication& replication = small_server().replication;
  serve::Feed feed(aim.realm(), replication);
  serve::Content content;
  serve::Encoder encoder;
  serve::GlimpsePtr before;
  Seeds updates;
  for (std::uint64_t serial = 0; std::ssize(updates) < count; world.step()) {
    content.update(world);
    const serve::GlimpsePtr after = feed.glimpse({std::make_shared<World>(world)}, world.tick(),
                                                 content, aim.area(world, replication), serial);
    const net::Bytes bytes = encoder.encode(before, after, feed.events()).bytes;
    updates.push_back(bytes ? *bytes : "");
    before = after;
  }
  return updates;
}

void read_from_client(const std::string& input) {
  const wire::Message& message = wire::open(input);
  if (const wire::Do* const request = message.body_as_Do()) {
    land_commands(wire::text_of(request->commands()), {"", AccessRole::play, "ada"});
    return;
  }
  const wire::Join* const join = message.body_as_Join();
  updates_for(wire::interest_in(join != nullptr ? join->look() : message.body_as_Look()), 1);
}

Seeds from_client() {
  return {*wire::join_message("token", {.realm = "cellar", .radius = 8}, 1, 2),
          *wire::look_message({.centre = Int3{4, 4, 4}}), *wire::look_message({.follow = "ada"}),
          *wire::do_message(1, R"([{"op": "move", "to": [9, 2, 3]}])"),
          *wire::do_message(0, R"([{"op": "act", "deed": "step", "direction": [1, 0, 0]}])")};
}

const Seeds& from_server() {
  static const Seeds updates = updates_for({}, 3);
  return updates;
}

void read_from_server(const std::string& input) {
  const wire::Update* const update = wire::open(input).body_as_Update();
  if (update == nullptr) return;
  wire::Mirror mirror({});
  if (!update->snapshot()) mirror.apply(*wire::open(from_server().front()).body_as_Update());
  mirror.apply(*update);
  const EntityTable table(mirror.world());
  for (std::size_t at = 0; at < table.size(); ++at) static_cast<void>(table.row(at));
}

void read_server_file(const std::string& input) {
  serve::check_options(serve::read_configuration(scratch("server.json", input)), yard());
}

Seeds server_files() {
  return {
      R"({"hosts": ["a"], "origins": ["https://b"], "limits": {"work": 9, "timeout_seconds": 1.5},
              "tokens": [{"token": "t", "role": "play", "entity": "ada"}],
              "players": {"controls": ["character.walk"], "top_speed": 3},
              "replication": {"radius": 9, "every": 2, "precision": 0.5, "layers": ["water"],
                              "realms": {"cellar": {"hidden": ["health"]}}}})"};
}

}  // namespace

std::vector<Parser> network_parsers() {
  const auto as_admin = [](const std::string& input) {
    land_commands(input, {.role = AccessRole::admin});
  };
  return {{"commands", as_admin, batches, Form::json},
          {"http", read_request, requests},
          {"session", read_from_client, from_client},
          {"update", read_from_server, [] { return from_server(); }},
          {"url", [](const std::string& input) { net::Address::from(input); },
           [] { return Seeds{"ws://[::1]:7420/path"}; }},
          {"config", read_server_file, server_files, Form::json}};
}

}  // namespace corrie::fuzz
