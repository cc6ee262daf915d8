// A world that is a server's: a mirror to look at, and a way to send it changes.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "corrie/client.hpp"
#include "editor/change.hpp"

namespace corrie::editor {

struct Visit {
  std::string realm;  // the server's name for the one that is seen
  Box region;         // the part of it that the mirror holds
  bool connected = false, paused = false, may_edit = false;
  std::string ending;  // why the server has closed the session for good

  friend bool operator==(const Visit&, const Visit&) = default;
};

inline bool is_address(std::string_view source) {
  return source.starts_with("ws://") || source.starts_with("wss://");
}

class Remote {
 public:
  Remote(const std::string& address, const ClientOptions& options) : client_(address, options) {}

  // Sends what has gathered, and takes in what has come. Returns what the server has refused.
  std::vector<std::string> listen();
  // The same fork until the mirror changes.
  [[nodiscard]] std::shared_ptr<const World> share();
  [[nodiscard]] Visit visit() const;

  // It waits for the answer, unless it is part of a gesture, which must keep up with the hand.
  Outcome apply(const Change& change);
  void look_at(Int3 voxel);
  // Throws Error if there is no such realm.
  void enter(const std::string& realm);

 private:
  void flush();

  Client client_;
  std::shared_ptr<const World> shared_;
  std::vector<Command> gathered_;
  std::string ending_;
};

}  // namespace corrie::editor
