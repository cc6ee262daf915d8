// Moves the columns of chunks of one realm in and out of memory. Each call does all its work before
// it returns. If one throws, the realm is good only for discarding, so work on a copy.
#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "world/realm.hpp"
#include "world/streaming.hpp"

namespace corrie {

class Streamer {
 public:
  Streamer(Realm& realm, const Jobs& jobs, std::shared_ptr<Vault> vault = {})
      : realm_(realm), jobs_(jobs), vault_(std::move(vault)) {}

  // This alone is for a realm that may not stream yet.
  void configure(const SetStreaming& command);
  // Brings what the observers want, and then trims.
  void follow(std::vector<StackKey> observers);
  // Makes them resident, whatever the budget.
  void bring(std::span<const StackKey> keys);
  // Sends columns away until the budget is met.
  void trim();
  // PourDepth, on the resident columns under a box.
  void pour_depth(double metres, const Box& box);

  // A copy to read from, which does not stream. It has the voxels of those columns and no others,
  // and the water of those that are absent from the original.
  static Realm excerpt(const Realm& realm, std::span<const StackKey> keys, const Jobs& jobs);

 private:
  void begin(const SetStreaming& command);
  // Returns the hash of each column that was generated, and zero for the others.
  std::vector<Hash> unpack(const Streaming& streaming, std::span<const StackKey> keys);
  void send_away(StackKey key);
  void tell(std::span<const StackKey> keys);

  Realm& realm_;
  const Jobs& jobs_;
  std::shared_ptr<Vault> vault_;
  std::unordered_map<Hash, Deposit> deposits_;  // so that equal columns share one
};

}  // namespace corrie
