#include "corrie/server.hpp"

#include <future>

#include "server/api.hpp"
#include "server/configuration.hpp"

namespace corrie {

// Each part is declared after those that it must not outlive. Whatever can be wrong with the
// options is found before the file is written.
struct Server::Parts {
  Parts(World world, ServerOptions given, std::optional<SaveFile> file)
      : options(std::move(given)),
        gate(options),
        listener(options.address, options.port,
                 {options.limits.connections, options.limits.body_bytes,
                  options.limits.timeout_seconds}),
        clerk(options),
        host(std::move(world), options, std::move(file),
             [this](const std::string& it) { warn(it); }),
        relay(host, listener, options),
        api(options, gate, listener, host, relay, clerk) {
    host.start([this](serve::Moment moment) { relay.show(std::move(moment)); });
    listener.start([this](const net::Request& request) { return api.receive(request); });
  }
  Parts(const Parts&) = delete;
  Parts& operator=(const Parts&) = delete;
  ~Parts() { stop(); }

  // The world first, so that whatever has landed is saved and then answered.
  std::string stop() {
    std::string failure = host.stop();
    clerk.stop();
    relay.stop();
    api.stop();
    listener.stop();
    return failure;
  }

  void warn(const std::string& message) {
    const std::lock_guard hold(warning);
    if (options.on_warning) options.on_warning(message);
  }

  // Hands a Done to the host, and waits for it to be called.
  serve::Receipt await(const std::function<void(serve::Done)>& ask) {
    const auto promise = std::make_shared<std::promise<serve::Receipt>>();
    std::future<serve::Receipt> answer = promise->get_future();
    ask([promise](const serve::Receipt& receipt) { promise->set_value(receipt); });
    serve::Receipt receipt = answer.get();
    if (receipt.status != 200) throw Error(receipt.error);
    return receipt;
  }

  const ServerOptions options;
  std::mutex warning;
  serve::Gate gate;
  net::Listener listener;
  serve::Clerk clerk;
  serve::Host host;
  serve::Relay relay;
  serve::Api api;
};

Server::Server(World world, const ServerOptions& options, std::optional<SaveFile> file) {
  serve::check_options(options, world);
  parts_ = std::make_unique<Parts>(std::move(world), options, std::move(file));
}
Server::Server(Server&& other) noexcept = default;
Server& Server::operator=(Server&& other) noexcept = default;
Server::~Server() = default;

Server::Parts& Server::running() const {
  if (!parts_) throw Error("the server has stopped");
  return *parts_;
}

std::uint16_t Server::port() const {
  return running().listener.port();
}

std::string Server::url() const {
  return "ws://" + running().listener.authority();
}

std::shared_ptr<const World> Server::world() const {
  return parts_ ? parts_->host.world() : last_;
}

std::vector<Outcome> Server::apply(std::vector<Command> commands) {
  Parts& parts = running();
  const auto ask = [&](serve::Done done) {
    parts.host.submit({std::move(commands)}, serve::Host::Haste::now, std::move(done));
  };
  return parts.await(ask).outcomes;
}

void Server::post(std::vector<Command> commands) {
  Parts& parts = running();
  parts.host.submit({std::move(commands)}, serve::Host::Haste::steering,
                    [&parts](const serve::Receipt& receipt) {
                      if (receipt.status != 200) parts.warn(receipt.error);
                    });
}

void Server::pause(bool paused) {
  Parts& parts = running();
  parts.await(
      [&](serve::Done done) { parts.host.pause(paused, /*lasting=*/false, std::move(done)); });
}

std::string Server::metrics() const {
  return running().api.metrics();
}

void Server::stop() {
  if (!parts_) return;
  const std::string failure = parts_->stop();
  last_ = parts_->host.world();
  parts_.reset();
  if (!failure.empty()) throw Error(failure);
}

}  // namespace corrie
