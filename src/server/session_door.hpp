// What a WebSocket says, on the network's thread. Each message is checked and charged to its token
// here, before any other thread spends time on it.
#pragma once

#include "server/clerk.hpp"
#include "server/gate.hpp"
#include "server/relay.hpp"

namespace corrie::serve {

class SessionDoor {
 public:
  SessionDoor(const net::Listener& listener, Gate& gate, Relay& relay, Clerk& clerk, Host& host)
      : listener_(listener), gate_(gate), relay_(relay), clerk_(clerk), host_(host) {}

  // The token is that of its request, if that had one.
  net::Receiver open(std::weak_ptr<net::Peer> peer, std::string token);

 private:
  struct Visitor {
    std::uint64_t number = 0;
    std::weak_ptr<net::Peer> peer;
    std::string token;
    Account* account = nullptr;  // once it has joined
    bool dismissed = false;
  };

  void receive(Visitor& visitor, net::Peer& peer, const wire::Message& message);
  void join(Visitor& visitor, net::Peer& peer, const wire::Join& request);
  void pass_on(const Visitor& visitor, const wire::Do& request);

  const net::Listener& listener_;
  Gate& gate_;
  Relay& relay_;
  Clerk& clerk_;
  Host& host_;
  std::uint64_t visitors_ = 0;
};

}  // namespace corrie::serve
