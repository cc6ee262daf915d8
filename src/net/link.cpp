#include "net/link.hpp"

#include <fmt/core.h>

#include <charconv>

#include "core/text.hpp"
#include "corrie/error.hpp"
#include "net/pipe.hpp"

namespace corrie::net {
namespace {

constexpr std::size_t longest_update = std::size_t{1} << 31;  // as much as a FlatBuffer holds

}  // namespace

Address Address::from(const std::string& url) {
  const auto refuse = [&](std::string_view why) { throw Error(fmt::format("{}: {}", url, why)); };
  constexpr std::string_view scheme = "ws://";
  if (url.starts_with("wss://"))
    refuse("this client has no TLS; reach the server through a tunnel");
  if (!url.starts_with(scheme)) refuse("is not a server's address, such as ws://127.0.0.1:7420");

  const std::size_t slash = std::min(url.find('/', scheme.size()), url.size());
  Address address = {url.substr(scheme.size(), slash - scheme.size()), "80", url.substr(slash)};
  const std::size_t colon = address.host.rfind(':');
  if (colon != std::string::npos && !address.host.ends_with(']')) {
    address.port = address.host.substr(colon + 1);
    address.host.erase(colon);
  }
  std::uint16_t number = 0;
  const char* const end = address.port.data() + address.port.size();
  if (std::from_chars(address.port.data(), end, number).ptr != end || number == 0) {
    refuse("its port must be from 1 to 65535, not " + quote(address.port));
  }
  if (address.host.empty()) refuse("names no host");
  if (address.path == "/") address.path.clear();
  return address;
}

struct Link::Attempt {
  using Resolver = asio::ip::basic_resolver<asio::ip::tcp, Executor>;

  explicit Attempt(Address to) : address(std::move(to)) {
    pipe->admit(longest_update);
    const std::string& host = address.host;
    resolver.async_resolve(host.starts_with('[') ? host.substr(1, host.size() - 2) : host,
                           address.port,
                           [this](Failure unknown, const Resolver::results_type& found) {
                             if (unknown) return fail("cannot find the host: " + unknown.message());
                             endpoints.assign(found.begin(), found.end());
                             connect();
                           });
  }

  void connect() {
    Socket& socket = pipe->stream().next_layer();
    socket = Socket(context.get_executor());
    socket.async_connect(endpoints.at(tried++), [this](Failure refused) {
      if (!refused) return shake_hands();
      if (tried < endpoints.size()) return connect();
      fail("cannot connect: " + refused.message());
    });
  }

  void shake_hands() {
    const std::string host = address.host + ':' + address.port;
    pipe->stream().async_handshake(response, host, address.path, [this](Failure declined) {
      if (!declined) {
        return pipe->start({[this](const std::string& message) { messages.push_back(message); },
                            [this] { fail("the connection was lost"); }});
      }
      if (declined != beast::websocket::error::upgrade_declined) {
        return fail("cannot open a WebSocket: " + declined.message());
      }
      constexpr std::size_t longest = 300;
      const std::string& body = response.body();
      const bool is_ours = body.starts_with(R"({"error")");
      fail(fmt::format("the server answers {} {}", response.result_int(),
                       is_ours ? body.substr(0, std::min(body.find('\n'), longest)) : ""));
    });
  }

  void fail(std::string why) {
    if (failure.empty()) failure = std::move(why);
  }

  Address address;
  Load load;
  asio::io_context context{1};
  Resolver resolver{context.get_executor()};
  std::shared_ptr<Pipe> pipe = std::make_shared<Pipe>(Socket(context.get_executor()), load);
  std::vector<asio::ip::tcp::endpoint> endpoints;
  std::size_t tried = 0;
  beast::websocket::response_type response;

  std::vector<std::string> messages;
  std::string failure;
  std::size_t arriving = 0;
  Clock::time_point heard = Clock::now();
};

Link::Link(const Address& address) : attempt_(std::make_unique<Attempt>(address)) {}

// The server is told, if that can be done without waiting.
Link::~Link() {
  attempt_->pipe->close();
  attempt_->context.poll();
}

void Link::send(Bytes message) {
  attempt_->pipe->send(std::move(message));
  attempt_->context.poll();
}

std::vector<std::string> Link::poll(double wait) {
  Attempt& attempt = *attempt_;
  const Clock::time_point until = Clock::now() + seconds(wait);
  attempt.context.poll();
  while (attempt.messages.empty() && attempt.failure.empty()) {
    if (attempt.context.run_one_until(until) == 0) break;
    attempt.context.poll();
  }
  const std::size_t before = std::exchange(attempt.arriving, attempt.pipe->arriving());
  if (!attempt.messages.empty() || before != attempt.arriving) attempt.heard = Clock::now();
  return std::exchange(attempt.messages, {});
}

const std::string& Link::failure() const {
  return attempt_->failure;
}

double Link::silence() const {
  return seconds_since(attempt_->heard);
}

}  // namespace corrie::net
