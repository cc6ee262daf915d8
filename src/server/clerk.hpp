// Turns the text of a request into a Batch, on a thread of its own. The files that it names are
// read here, so the tick never waits for them, and the log holds what was in them.
#pragma once

#include "server/batch.hpp"
#include "server/worker.hpp"

namespace corrie::serve {

class Clerk {
 public:
  // Throws Error unless the assets are a folder, or there are none.
  explicit Clerk(const ServerOptions& options);

  // Calls `then` or `refused`, in the order given. `realm` is for the commands that name none.
  void read(std::string text, const AccessGrant& grant, std::string realm,
            std::function<void(Batch)> then, const Done& refused);
  void stop() { worker_.stop(); }

 private:
  [[nodiscard]] Batch batch_from(const std::string& text, const AccessGrant& grant,
                                 const std::string& realm) const;
  void read_files(Value& command) const;
  [[nodiscard]] std::filesystem::path asset(const std::string& name) const;

  std::filesystem::path assets_;
  std::size_t work_;
  Worker worker_;
};

}  // namespace corrie::serve
