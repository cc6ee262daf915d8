// The far end of a WebSocket, to which binary messages go.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <string>

namespace corrie::net {

using Clock = std::chrono::steady_clock;
using Bytes = std::shared_ptr<const std::string>;  // so that one message can go to many

inline Clock::duration seconds(double count) {
  return std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(count));
}
inline double seconds_since(Clock::time_point then) {
  return std::chrono::duration<double>(Clock::now() - then).count();
}

class Peer {
 public:
  virtual ~Peer() = default;

  // These three are for any thread, and never wait.
  virtual void send(Bytes message) = 0;
  virtual void close() = 0;                              // after what has been sent
  [[nodiscard]] virtual std::size_t unsent() const = 0;  // bytes

  // For a Receiver to call. Until it does, messages must be tiny, and the timeout runs.
  virtual void admit(std::size_t longest_message) = 0;
};

// Both are called on the network's thread.
struct Receiver {
  std::function<void(const std::string& message)> receive;
  std::function<void()> closed;
};

}  // namespace corrie::net
