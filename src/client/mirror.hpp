// A World that is never stepped, and changes only as updates tell it to. One that makes no sense is
// an Error, after which only a snapshot will do.
#pragma once

#include <optional>
#include <unordered_map>

#include "client/mirror_land.hpp"

namespace corrie::wire {

class Mirror {
 public:
  explicit Mirror(Schema own) : own_(std::move(own)) {}

  void apply(const Update& update);
  // Returns whether either differs from what it was.
  bool set_clocks(std::uint64_t tick, std::uint64_t realm_tick);

  [[nodiscard]] const World& world() const { return world_; }
  [[nodiscard]] const std::string& realm() const { return realm_; }
  [[nodiscard]] Box region() const { return land_ ? land_->region() : Box(); }

 private:
  struct Tracked {
    Entity entity;
    Steps at{};
  };

  void begin(const Update& snapshot);
  void apply_entities(const Update& update);
  void apply_changes(const ComponentChanges& changes);
  void apply_moves(std::string_view moves);
  Tracked& tracked(std::uint32_t index);

  Schema own_;
  World world_;
  std::string realm_;
  std::optional<MirrorLand> land_;
  std::vector<TypePtr> types_;  // in the server's order
  double precision_ = 0;
  std::unordered_map<std::uint32_t, Tracked> tracked_;  // by index
};

}  // namespace corrie::wire
