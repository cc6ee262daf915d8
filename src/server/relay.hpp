// The thread that shows the world to sessions. It works from the host's latest fork, so if it falls
// behind it skips ticks, and the host never knows. A client that is slow to read is passed over in
// the same way: nothing piles up for it, and its next update covers all that it missed.
#pragma once

#include <list>

#include "net/listener.hpp"
#include "server/encoder.hpp"

namespace corrie::serve {

struct Joining {
  std::weak_ptr<net::Peer> peer;
  const AccessGrant* grant = nullptr;
  AreaOfInterest interest;
  std::uint64_t session = 0, serial = 0;  // to resume
};

class Relay {
 public:
  Relay(Host& host, const net::Listener& listener, const ServerOptions& options);
  Relay(const Relay&) = delete;
  Relay& operator=(const Relay&) = delete;
  ~Relay() { stop(); }

  // All are for any thread. A connection's number is its caller's to choose.
  void show(Moment moment);
  void join(std::uint64_t connection, Joining joining);
  void look(std::uint64_t connection, AreaOfInterest interest);
  void leave(std::uint64_t connection);
  // Calls it with the name of the session's realm, once what came before has been seen to.
  void with_realm(std::uint64_t connection, std::function<void(const std::string&)> then);
  // It goes after an update to the present.
  void answer(std::uint64_t connection, net::Bytes message);
  // Sends the last answers, and says goodbye.
  void stop();

  void report(Metrics& metrics) const;

 private:
  struct Sent {
    std::uint64_t serial = 0;
    GlimpsePtr glimpse;
  };

  struct Session {
    std::uint64_t key = 0;
    const AccessGrant* grant = nullptr;
    Aim aim;
    std::weak_ptr<net::Peer> peer;
    std::deque<Sent> sent;  // the latest few, any of which its client may turn out to have
    std::vector<net::Bytes> answers;

    std::uint64_t revision = 0;  // that it was last brought up to; zero after a change of aim
    std::optional<Entity> told_entity;
    std::optional<std::pair<std::uint64_t, bool>> told_clock;  // the tick, and whether paused
    net::Clock::time_point last_sent, not_before;
  };

  void post(std::function<void()> job);
  void run();
  void take(Moment moment);
  void admit(std::uint64_t connection, const Joining& joining);
  std::optional<Session> resume(const Joining& joining);
  void round();
  void serve(Session& session, net::Peer& peer);
  void update(Session& session, net::Peer& peer, Feed& feed);
  void send(Session& session, net::Peer& peer, const net::Bytes& message, std::size_t kind);
  Feed& feed_of(RealmId realm);
  void take_attendance();

  Host& host_;
  const net::Listener& listener_;
  const ServerOptions& options_;

  // These are the thread's own.
  Moment moment_;
  std::uint64_t revision_ = 0, serial_ = 0;
  Content content_;
  Encoder encoder_;
  std::map<std::uint64_t, Feed> feeds_;        // by the number of a realm
  std::map<std::uint64_t, Session> sessions_;  // by connection
  std::list<Session> parked_;                  // those that may come back, oldest first
  Audience audience_;
  bool wanted_ = false, behind_ = false;  // a round now, and another soon

  struct Traffic {
    std::atomic<std::uint64_t> messages = 0, bytes = 0;
  };
  std::array<Traffic, 4> traffic_;  // by kind
  std::atomic<std::uint64_t> session_count_ = 0, encodings_ = 0, passed_over_ = 0;
  std::atomic<double> seconds_ = 0;

  std::mutex mutex_;  // guards the next three
  std::optional<Moment> latest_;
  std::vector<std::function<void()>> jobs_;
  bool stopping_ = false;
  std::condition_variable wake_;
  std::thread thread_;
};

}  // namespace corrie::serve
