// Joins a server, and keeps a mirror of what it sees there. docs/server.md has the rest.
//
//   corrie::Client client("ws://127.0.0.1:7420", {.token = token});
//   while (playing) {
//     client.update();
//     draw(client.world());
//     if (key_is_down) client.post({{corrie::Act{client.entity(), corrie::Deed::jump}}});
//   }
//
// A client has no thread of its own, and belongs to one at a time. Nothing moves but in its calls,
// and a reference into the mirror is good until the next. An update costs what has changed in view.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "corrie/table.hpp"
#include "corrie/world.hpp"

namespace corrie {

// What the holder of a token may do.
enum class AccessRole : std::uint8_t {
  watch,  // read anything, and change nothing
  play,   // steer one entity, and see only what is round it
  admin,  // anything
};

// What a session asks to see. For a player, only the radius counts.
struct AreaOfInterest {
  std::string realm = "main";
  std::optional<Int3> centre;  // a voxel; by default, the middle of the realm
  std::string follow;          // an entity's name or id, which then decides the two above
  std::int32_t radius = 0;     // voxels along x and z; zero for the most that the realm allows
};

struct ClientOptions {
  std::string token;
  AreaOfInterest interest;
  Schema schema;  // the program's own components; others are made from their descriptions
  double timeout_seconds = 10;  // after which a silent connection counts as lost
};

// The server's answer to a batch of commands, of which all landed or none did.
struct BatchAnswer {
  std::uint64_t batch = 0;        // as send() numbered it; zero for one that was posted
  std::string error;              // empty if it landed, and has been saved
  std::vector<Outcome> outcomes;  // one for each command, if so
  // As in HTTP. After 429 or 503 nothing landed, and it is safe to send them again. 504 is for a
  // lost connection, when they may have, and 507 for those that landed but could not be saved.
  int status = 200;
};

class Client {
 public:
  // Returns once it has a snapshot. Throws Error if it cannot connect, or is refused.
  explicit Client(const std::string& url, const ClientOptions& options = {});
  Client(Client&& other) noexcept;
  Client& operator=(Client&& other) noexcept;
  ~Client();

  // Takes in all that has arrived, waiting up to so many seconds if nothing has, and returns
  // whether the mirror changed. After a lost connection it tries again and again, without blocking,
  // and catches up. It throws Error if the server ends the session for good, saying why.
  bool update(double wait = 0);

  // The mirror, which is never stepped. Its one realm is main, whatever the server calls it, and
  // its entities have the server's ids. Outside the region there is only air. It stays at one
  // address, and a fork of it may go to another thread.
  [[nodiscard]] const World& world() const;
  [[nodiscard]] const std::string& realm() const;  // the server's name for it
  [[nodiscard]] Box region() const;                // voxels
  [[nodiscard]] Entity entity() const;             // the one played or followed; else null
  [[nodiscard]] AccessRole role() const;
  [[nodiscard]] bool connected() const;
  [[nodiscard]] bool paused() const;

  // The mirror follows in a later update. If the server has no such realm or entity, a BatchAnswer
  // says so, and the view stays.
  void look(const AreaOfInterest& interest);

  // In these, the realm "main" is the one that the session is in, and "#0" is the server's main.
  // Returns the number that its BatchAnswer will have. By then the mirror shows what it did. If the
  // connection is lost first, the BatchAnswer says that it may or may not have landed.
  std::uint64_t send(const std::vector<Command>& commands);
  // For steering: it is answered only if it is refused, and the server is in no hurry to save it.
  void post(const std::vector<Command>& commands);
  // Sends them and waits for the answer, which it throws if that is an error. With no commands, it
  // brings the mirror up to the present.
  std::vector<Outcome> apply(const std::vector<Command>& commands);

  // Those that have come since the last call, oldest first. Only the latest 65,536 are kept.
  [[nodiscard]] std::vector<BatchAnswer> take_answers();
  [[nodiscard]] std::vector<EventRow> take_events();

 private:
  class Connection;

  std::unique_ptr<Connection> connection_;
};

}  // namespace corrie
