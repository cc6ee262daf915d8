// What the parts that read a world into a frame all need. Each of those is a cache, and keeps the
// hash or the page that a thing was made from, so it is right for any world, fork or rewind.
#pragma once

#include "corrie/render.hpp"
#include "draw/frame.hpp"
#include "world/realm.hpp"

namespace corrie::view {

using draw::Aabb, draw::Batch, draw::BatchPtr, draw::Bytes4, draw::Instance, draw::Table,
    draw::TablePtr;
using glm::dvec3, glm::ivec2, glm::ivec3, glm::mat3, glm::mat4, glm::vec2, glm::vec3, glm::vec4;

struct Viewing {
  const World& world;
  RealmId id;
  const Realm& realm;
  const Shot& shot;
  const Jobs& jobs;

  // These are known once the camera has been placed.
  ivec3 origin{0};  // in voxels
  dvec3 eye{0};

  [[nodiscard]] const Terrain& terrain() const { return realm.terrain(); }
  [[nodiscard]] double voxel() const { return realm.terrain().voxel_size(); }
  // From metres in the world, or from a voxel, to the frame.
  [[nodiscard]] vec3 local(dvec3 at) const { return at - dvec3(origin) * voxel(); }
  [[nodiscard]] vec3 local(Int3 at) const {
    return dvec3(ivec3(at.x, at.y, at.z) - origin) * voxel();
  }

  // One chunk's mesh, in its place. Null if there is no mesh.
  [[nodiscard]] BatchPtr batch_at(Int3 corner, draw::Kind kind, mesh::GeometryPtr geometry) const {
    if (!geometry) return nullptr;
    Instance instance;
    for (int axis = 0; axis < 3; ++axis) {
      instance.rows[axis].w = static_cast<float>(ivec3(corner.x, 0, corner.z)[axis] - origin[axis]);
    }
    return draw::finished({.kind = kind,
                           .geometry = std::move(geometry),
                           .unit = static_cast<float>(voxel()),
                           .instances = {instance}});
  }
};

// Keeps a value for each key that was wanted last time, and makes it again when its hash changes.
template <class Value>
class ChunkCache {
 public:
  struct Entry {
    Hash made_from = 0;
    Value value;
  };

  // hash_of(key) says what a value would be made from, and make(key) runs on any thread. It
  // returns how many were made.
  template <class HashOf, class Make>
  std::size_t update(std::span<const StackKey> keys, const Jobs& jobs, const HashOf& hash_of,
                     const Make& make) {
    std::map<StackKey, Entry> kept;
    std::vector<std::tuple<StackKey, Entry*, Hash>> stale;
    for (const StackKey key : keys) {
      auto node = entries_.extract(key);
      Entry& entry = node ? kept.insert(kept.end(), std::move(node))->second : kept[key];
      const Hash hash = hash_of(key) | 1;
      if (entry.made_from != hash) stale.emplace_back(key, &entry, hash);
    }
    jobs.for_each(stale.size(), [&](std::size_t item) {
      const auto [key, entry, hash] = stale[item];
      *entry = {hash, make(key)};
    });
    entries_ = std::move(kept);
    return stale.size();
  }

  [[nodiscard]] const std::map<StackKey, Entry>& entries() const { return entries_; }
  [[nodiscard]] const Value* find(StackKey key) const {
    const auto found = entries_.find(key);
    return found != entries_.end() ? &found->second.value : nullptr;
  }

 private:
  std::map<StackKey, Entry> entries_;
};

}  // namespace corrie::view
