// Where a session is looking: a realm, and a rectangle of its columns of chunks. Regions are whole
// columns so that sessions that are near each other have the very same one, and share its encoding.
#pragma once

#include "corrie/server.hpp"
#include "voxel/grid.hpp"

namespace corrie::serve {

struct Area {
  StackKey first, last;  // both are in it

  [[nodiscard]] bool contains(StackKey key) const {
    return key.x >= first.x && key.x <= last.x && key.z >= first.z && key.z <= last.z;
  }
  friend auto operator<=>(const Area&, const Area&) = default;
};

// Finds the column of a place. What lies past a side of the realm counts as in the nearest.
class Columns {
 public:
  explicit Columns(const RealmView& realm);

  [[nodiscard]] StackKey under(Vec3 position) const;
  [[nodiscard]] Area round(Vec3 position, std::int32_t radius) const;
  [[nodiscard]] Box voxels_of(const Area& area) const;

 private:
  Int3 size_;
  double voxel_size_;
  Area all_;
};

const Replication& replication_of(const RealmView& realm, const ServerOptions& options);

class Aim {
 public:
  // Throws a Refusal if there is no such realm or entity.
  Aim(const AreaOfInterest& interest, const AccessGrant& grant, const World& world);

  // Goes where its entity has gone, or stays where that was last. Throws if its realm has closed.
  void follow(const World& world);

  [[nodiscard]] RealmId realm() const { return realm_; }
  [[nodiscard]] Entity entity() const { return entity_; }
  [[nodiscard]] Area area(const World& world, const Replication& replication) const;

 private:
  std::string followed_;
  std::int32_t radius_;
  RealmId realm_;
  Vec3 centre_;  // metres
  Entity entity_;
};

}  // namespace corrie::serve
