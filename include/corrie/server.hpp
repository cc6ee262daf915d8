// Hosts a world: runs it in real time, answers HTTP, and shows it to sessions. docs/server.md has
// the rest.
//
//   corrie::Server server(std::move(world), {.port = 7420}, corrie::SaveFile("farm.corrie"));
//   while (playing) draw(*server.world());
//   server.stop();
//
// It has threads of its own, on which the world's systems and commands run, and those of its forks.
// After each tick it forks the world, and that fork is all that other threads read.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "corrie/client.hpp"
#include "corrie/save.hpp"
#include "corrie/world.hpp"

namespace corrie {

struct AccessGrant {
  std::string token;
  AccessRole role = AccessRole::watch;
  std::string entity;  // to play: its name or id
};

// What a player may do to its entity, besides `move`, `act` and `attack`.
struct PlayerRules {
  // The fields that it may `set`, or whole components.
  std::vector<std::string> controls = {"character.walk", "character.jump", "vehicle.throttle",
                                       "vehicle.brake", "vehicle.steer"};
  // The program's own that it may `call`. They run in its realm, with its id as "entity".
  std::vector<std::string> commands;
  double top_speed = 10;  // m/s, of character.walk
};

// What the sessions in a realm are sent.
struct Replication {
  std::int32_t radius = 256;   // voxels: the most that one may ask for
  std::uint32_t every = 1;     // ticks between updates
  double precision = 0x1p-10;  // metres to which positions are rounded; zero for not at all
  std::vector<std::string> layers = {"water", "flow", "cloud"};  // also "vapour" and "soaked"
  std::vector<std::string> hidden;                               // components and events
};

struct ServerLimits {
  std::size_t body_bytes = 1 << 20;  // of a request or a message
  std::size_t connections = 1024;
  std::size_t requests_a_second = 1000;  // or messages, for each token
  std::size_t work = 1 << 24;            // voxels, or their like, that one request may ask for
  std::size_t ticks = 100'000;           // that one request may step
  std::size_t forks = 16;                // at a time
  std::size_t log_bytes = 256 << 20;     // takes the place of the world's max_log_bytes
  double timeout_seconds = 15;           // for which a client may stall
};

struct ServerOptions {
  std::string address = "127.0.0.1";  // any that is not loopback needs tokens
  std::uint16_t port = 7420;          // zero for any that is free
  bool paused = false;                // it also is if /v1/pause left the saved world so
  std::uint64_t autosave = 200;       // ticks; zero saves only for commands, and at the end
  std::filesystem::path assets;       // the one folder whose files a command may name

  std::vector<AccessGrant> tokens;   // with none, whoever can connect is an admin
  std::vector<std::string> hosts;    // other names that it goes by, as behind a proxy
  std::vector<std::string> origins;  // of the web pages that may use it
  PlayerRules players;
  ServerLimits limits;

  Replication replication;
  std::map<std::string, Replication> realm_replication;  // in its place, by name or else by tag

  // Such as for a tick or a save that fails. It is called on the server's threads, one at a time.
  std::function<void(const std::string& message)> on_warning;
};

class Server {
 public:
  // Returns once it listens and has saved the world. Without a file, nothing is kept.
  explicit Server(World world, const ServerOptions& options = {},
                  std::optional<SaveFile> file = {});
  Server(Server&& other) noexcept;
  Server& operator=(Server&& other) noexcept;
  // Stops it. To learn how the last save went, call stop() first.
  ~Server();

  [[nodiscard]] std::uint16_t port() const;
  [[nodiscard]] std::string url() const;  // for a Client, such as "ws://127.0.0.1:7420"

  // These five are for any thread but its own, until stop() is called.
  // As the last tick or command left it. It never changes, so keep it for as long as you like.
  [[nodiscard]] std::shared_ptr<const World> world() const;
  // All land, or none does and it throws Error. It returns when they have been saved.
  std::vector<Outcome> apply(std::vector<Command> commands);
  // For steering: it returns at once, and they land before the next tick. A refusal is a warning.
  void post(std::vector<Command> commands);
  void pause(bool paused = true);
  [[nodiscard]] std::string metrics() const;  // as /v1/metrics has them

  // Saves the world, and ends every session. After that, world() is all that is left.
  void stop();

 private:
  struct Parts;

  [[nodiscard]] Parts& running() const;

  std::unique_ptr<Parts> parts_;
  std::shared_ptr<const World> last_;
};

}  // namespace corrie
