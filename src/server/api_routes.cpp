// The table of routes, and what each does. openapi.json describes them, and a test holds it to
// this.
#include <fmt/core.h>

#include "core/reader.hpp"
#include "formats/document.hpp"
#include "formats/summary_json.hpp"
#include "server/api.hpp"
#include "server/documents.hpp"

namespace corrie::serve {
namespace {

net::Response response_to(const Receipt& receipt) {
  return receipt.status == 200 ? net::Response{200, receipt.json()}
                               : net::error_response(receipt.status, receipt.error);
}

net::Response sum_up(const World& world) {
  return {200, summary_json(world.summary())};
}

// Responds with what the worker makes, or with why it could not.
void delegate(Worker& worker, const net::Respond& respond, std::function<net::Response()> make) {
  try {
    worker.post([respond, job = std::move(make)] {
      try {
        respond(job());
      } catch (const std::exception& failure) {
        respond(refusing(failure));
      }
    });
  } catch (const Refusal& refusal) {
    respond(refusing(refusal));
  }
}

// One of a few keys is parsed on the network's thread, so it must be short.
Value small_body(const std::string& body, const Names& keys) {
  constexpr std::size_t longest = 1024;
  if (body.size() > longest)
    throw Refusal(413, fmt::format("this body may have {} bytes", longest));
  Value table = body.empty() ? Value::table() : parse_json(body, "body");
  Reader(table, "the body").allow(keys);
  return table;
}

}  // namespace

std::vector<Api::Route> Api::world_routes() {
  using enum Clearance;
  const auto draw = [this](const Question& question) { return pictures_.draw(question); };
  return {
      {"GET", "/summary", watchers, {"realm"}, reading(reader_, read_summary)},
      {"GET",
       "/entities",
       watchers,
       {"with", "where", "realm", "all_realms", "limit", "after"},
       reading(reader_, read_entities)},
      {"GET", "/realms", watchers, {"tag", "limit", "after"}, reading(reader_, read_realms)},
      {"GET", "/realms/{realm}", watchers, {}, reading(reader_, read_realm)},
      {"GET", "/flavours", watchers, {"limit", "after"}, reading(reader_, read_flavours)},
      {"GET",
       "/voxels",
       watchers,
       {"layer", "box", "realm", "format"},
       reading(reader_, read_voxels)},
      {"GET",
       "/picture.png",
       watchers,
       {"view", "realm", "size", "eye", "look", "fov", "hour"},
       reading(painter_, draw)},
      {"POST", "/do", players, {}, [this](Exchange& it) { give_commands(it); }},
      {"POST", "/step", admins, {}, [this](Exchange& it) { step(it); }},
  };
}

std::vector<Api::Route> Api::server_routes() {
  using enum Clearance;
  const auto at_once = [](auto make) { return [make](Exchange& it) { it.respond(make(it)); }; };
  const auto fixed = [](const net::Response& response) {
    return [response](Exchange& it) { it.respond(response); };
  };
  const auto scrape = [this](Exchange& /*it*/) {
    return net::Response{200, metrics(), "text/plain; version=0.0.4; charset=utf-8"};
  };
  const auto save = [this](Exchange& it) {
    small_body(it.body, {});
    host_.save([respond = it.respond](const Receipt& receipt) {
      respond(receipt.status == 200 ? json_response({{"tick", receipt.tick}})
                                    : response_to(receipt));
    });
  };
  const auto open_fork = [this](Exchange& it) {
    small_body(it.body, {});
    delegate(reader_, it.respond, [this] {
      const WorldPtr world = host_.world();
      return json_response({{"id", forks_.open(*world)}, {"tick", world->tick()}}, 201);
    });
  };
  const auto drop_fork = [this](Exchange& it) {
    forks_.drop(it.parameters.text("fork"));
    return json_response({{"id", it.parameters.text("fork")}});
  };
  return {
      {"GET", "/v1", anyone, {}, at_once([this](Exchange& /*it*/) { return index(); })},
      {"GET", "/v1/health", anyone, {}, at_once([this](Exchange& /*it*/) { return health(); })},
      {"GET", "/v1/openapi.json", anyone, {}, fixed({200, openapi_document()})},
      {"GET",
       "/v1/session.fbs",
       anyone,
       {},
       fixed({200, session_schema(), "text/plain; charset=utf-8"})},
      {"GET", "/v1/session", anyone, {}, fixed(net::error_response(426, "this is a WebSocket"))},
      {"GET", "/v1/metrics", watchers, {}, at_once(scrape)},
      {"POST", "/v1/pause", admins, {}, [this](Exchange& it) { pause(it, true); }},
      {"POST", "/v1/resume", admins, {}, [this](Exchange& it) { pause(it, false); }},
      {"POST", "/v1/save", admins, {}, save},
      {"GET", "/v1/forks", admins, {}, at_once([this](Exchange& /*it*/) { return list_forks(); })},
      {"POST", "/v1/forks", admins, {}, open_fork},
      {"DELETE", "/v1/forks/{fork}", admins, {}, at_once(drop_fork)},
  };
}

Api::Handler Api::reading(Worker& worker, std::function<net::Response(const Question&)> read) {
  return [this, &worker, ask = std::move(read)](Exchange& exchange) {
    delegate(worker, exchange.respond, [this, ask, parameters = exchange.parameters] {
      const std::optional<std::string> fork = parameters.find("fork");
      const WorldPtr world = fork ? forks_.world(*fork) : host_.world();
      return ask({*world, parameters, options_});
    });
  };
}

void Api::give_commands(Exchange& exchange) {
  const net::Respond respond = [send = exchange.respond,
                                held = exchange.account->hold(exchange.body.size())](
                                   net::Response it) { send(std::move(it)); };
  const Done done = [respond](const Receipt& receipt) { respond(response_to(receipt)); };
  const auto submit = [this, respond, done, fork = exchange.parameters.find("fork")](Batch batch) {
    if (!fork) return host_.submit(std::move(batch), Host::Haste::now, done);
    delegate(stepper_, respond, [this, fork, given = std::move(batch)] {
      return response_to(forks_.apply(*fork, given));
    });
  };
  clerk_.read(std::move(exchange.body), exchange.account->grant(), "main", submit, done);
}

void Api::step(Exchange& exchange) {
  const Value body = small_body(exchange.body, {"ticks"});
  const auto given = Reader(body, "the body").find("ticks");
  const auto ticks = static_cast<std::uint64_t>(given ? given->integer(0) : 1);
  if (ticks > options_.limits.ticks) {
    throw Refusal(413, fmt::format("one request may step {} ticks", options_.limits.ticks));
  }
  if (const auto fork = exchange.parameters.find("fork")) {
    return stepper_.post(
        [this, fork, ticks, respond = exchange.respond] { step_fork(*fork, ticks, respond); });
  }
  host_.step(ticks, [this, respond = exchange.respond](const Receipt& receipt) {
    if (receipt.status != 200) return respond(response_to(receipt));
    delegate(reader_, respond, [world = receipt.world] { return sum_up(*world); });
  });
}

// It goes to the back of the queue after each slice, so that forks take turns.
void Api::step_fork(const std::string& fork, std::uint64_t ticks, const net::Respond& respond) {
  try {
    const WorldPtr world = forks_.step_a_while(fork, ticks);
    if (ticks == 0) return respond(sum_up(*world));
    stepper_.resume([this, fork, ticks, respond] { step_fork(fork, ticks, respond); });
  } catch (const std::exception& failure) {
    respond(refusing(failure));
  }
}

void Api::pause(Exchange& exchange, bool paused) {
  small_body(exchange.body, {});
  host_.pause(
      paused, /*lasting=*/true, [paused, respond = exchange.respond](const Receipt& receipt) {
        respond(receipt.status == 200 ? json_response({{"paused", paused}, {"tick", receipt.tick}})
                                      : response_to(receipt));
      });
}

net::Response Api::index() const {
  const std::array<Value, 4> roles = {Value(), Value::array({"watch", "admin"}),
                                      Value::array({"play", "admin"}), Value::array({"admin"})};
  Value::Array all;
  for (const Route& route : routes_) {
    all.push_back({{"method", route.method},
                   {"path", route.path},
                   {"parameters", Value::Array(route.keys.begin(), route.keys.end())},
                   {"roles", roles.at(static_cast<std::size_t>(route.clearance))}});
  }
  return json_response(std::move(all));
}

net::Response Api::health() const {
  if (host_.unsaved()) return net::error_response(503, "the world cannot be saved");
  constexpr double stuck = 5;  // seconds
  if (const double busy = host_.busy_for(); busy > stuck) {
    return net::error_response(503, fmt::format("one tick has taken {:.0f} seconds so far", busy));
  }
  return json_response(
      {{"status", "ok"}, {"tick", host_.world()->tick()}, {"paused", host_.paused()}});
}

net::Response Api::list_forks() const {
  Value::Array all;
  for (const auto& [id, world] : forks_.all()) all.push_back({{"id", id}, {"tick", world->tick()}});
  return json_response(std::move(all));
}

}  // namespace corrie::serve
