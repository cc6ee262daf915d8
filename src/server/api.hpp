// The routes of HTTP. A request is checked on the network's thread from its head alone, and all
// that takes time is then done elsewhere, on a fork.
#pragma once

#include "server/forks.hpp"
#include "server/pictures.hpp"
#include "server/session_door.hpp"

namespace corrie::serve {

inline net::Response refusing(const std::exception& failure) {
  return net::error_response(status_of(failure), failure.what());
}

class Api {
 public:
  Api(const ServerOptions& options, Gate& gate, const net::Listener& listener, Host& host,
      Relay& relay, Clerk& clerk);

  net::Reception receive(const net::Request& request);
  void stop();
  [[nodiscard]] std::string metrics() const;

 private:
  // Who may use a route. An admin may use any.
  enum class Clearance : std::uint8_t { anyone, watchers, players, admins };

  struct Exchange {
    Parameters parameters;
    Account* account = nullptr;  // null on a route that is for anyone
    std::string body;
    net::Respond respond;
  };
  using Handler = std::function<void(Exchange&)>;

  struct Route {
    std::string method, path;
    Clearance clearance;
    Names keys;  // of its query
    Handler handle;
  };

  [[nodiscard]] std::vector<Route> world_routes();
  [[nodiscard]] std::vector<Route> server_routes();
  const Route& route_for(const std::string& method, Parameters& parameters,
                         net::Headers& headers) const;
  void screen(const net::Request& request, net::Reception& reception);

  [[nodiscard]] Handler reading(Worker& worker, std::function<net::Response(const Question&)> read);
  void give_commands(Exchange& exchange);
  void step(Exchange& exchange);
  void step_fork(const std::string& fork, std::uint64_t ticks, const net::Respond& respond);
  void pause(Exchange& exchange, bool paused);
  [[nodiscard]] net::Response index() const;
  [[nodiscard]] net::Response health() const;
  [[nodiscard]] net::Response list_forks() const;

  const ServerOptions& options_;
  Gate& gate_;
  const net::Listener& listener_;
  Host& host_;
  Relay& relay_;
  Clerk& clerk_;
  SessionDoor door_;
  Forks forks_;
  Pictures pictures_;
  std::vector<Route> routes_;
  std::array<std::atomic<std::uint64_t>, 3> responses_{};  // 2xx, 4xx and 5xx

  // So that a picture or a long step holds up only others of its kind.
  Worker reader_{1024}, painter_{8}, stepper_{64};
};

}  // namespace corrie::serve
