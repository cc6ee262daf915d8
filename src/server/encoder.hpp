// Writes the Update that takes a client from one Glimpse to another. It remembers what it has
// written, so sessions that share a view share its bytes, and those that overlap share patches.
#pragma once

#include "server/feed.hpp"

namespace corrie::serve {

class Encoder {
 public:
  struct Encoded {
    net::Bytes bytes;  // null if nothing has changed
    bool snapshot = false;
  };

  // `before` is null for a client that has nothing.
  const Encoded& encode(GlimpsePtr before, const GlimpsePtr& after, const EventLog& events);
  void forget();
  // About how much it keeps alive.
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

  [[nodiscard]] std::uint64_t encodings() const { return encodings_; }

 private:
  struct Patch {
    wire::Plane plane;
    std::uint16_t level;
    std::uint32_t length;
    std::string runs;
  };

  net::Bytes write(const Glimpse* before, const Glimpse& after, const EventLog& events);
  std::vector<wire::Offset<wire::Column>> add_columns(wire::Builder& builder, const Glimpse& before,
                                                      const Glimpse& after);
  const std::vector<Patch>& patches(const LandColumnPtr& before, const LandColumnPtr& after);

  std::map<std::pair<GlimpsePtr, GlimpsePtr>, Encoded> updates_;
  std::map<std::pair<LandColumnPtr, LandColumnPtr>, std::vector<Patch>> patches_;
  std::uint64_t encodings_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace corrie::serve
