// A world's entities, the flavours that they are made from and the systems that move them. Unlike
// voxels and water they are not a realm's own, since an entity keeps its id from realm to realm.
#pragma once

#include "core/hash.hpp"
#include "corrie/flavours.hpp"
#include "ecs/scheduler.hpp"

namespace corrie {

struct Population {
  Entities entities;
  Flavours flavours;
  Scheduler scheduler;  // code, and so no part of the hash

  // Zero until there has been an entity or a flavour.
  [[nodiscard]] Hash hash() const {
    const Hash state = entities.hash();
    const Hash content = flavours.hash();
    return state == 0 && content == 0 ? 0 : Hasher().add(state, content).result();
  }
};

}  // namespace corrie
