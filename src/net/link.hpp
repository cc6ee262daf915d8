// One attempt at a WebSocket to a server. It has no thread: all happens within poll().
#pragma once

#include <vector>

#include "net/peer.hpp"

namespace corrie::net {

struct Address {
  std::string host, port, path;

  // From ws://HOST[:PORT][/PATH]. The path is empty if there is none. Throws Error.
  static Address from(const std::string& url);
};

class Link {
 public:
  explicit Link(const Address& address);
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;
  ~Link();

  // What is sent before it is open goes as soon as it is.
  void send(Bytes message);
  // Returns the messages that have come, having waited up to so many seconds if none has.
  std::vector<std::string> poll(double wait);

  [[nodiscard]] const std::string& failure() const;  // empty until it has ended
  [[nodiscard]] double silence() const;              // seconds since it last heard anything

 private:
  struct Attempt;

  std::unique_ptr<Attempt> attempt_;
};

}  // namespace corrie::net
