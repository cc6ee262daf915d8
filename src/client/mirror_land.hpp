// The voxels and water of a mirror. An update costs the columns that it mentions.
#pragma once

#include <map>
#include <set>

#include "client/planes.hpp"
#include "world/realm.hpp"

namespace corrie::wire {

class MirrorLand {
 public:
  explicit MirrorLand(Realm air) : realm_(std::move(air)), terrain_(realm_.terrain()) {}

  void apply(const Update& update, const Jobs& jobs);
  void set_tick(std::uint64_t tick) { realm_.show(terrain_, water_, tick); }

  [[nodiscard]] const Realm& realm() const { return realm_; }
  [[nodiscard]] const Box& region() const { return region_; }

 private:
  struct Held {
    ByFlatPlane<Words> planes;
    std::int64_t solid_voxels = 0;
  };

  void forget_beyond_region();
  void patch(StackKey key, const Column& column);
  std::int64_t patch_voxels(TerrainColumn& voxels, const Patch& patch) const;
  void mark_outside(StackKey key);
  void lay_water(const Setting& setting);

  Realm realm_;
  Terrain terrain_;
  Cycle cycle_;
  Page<Water> water_;
  Box region_;
  std::map<StackKey, Held> held_;
  std::set<StackKey> reshaped_, rewetted_;  // by the update under way
};

}  // namespace corrie::wire
