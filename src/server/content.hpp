// What all of a world's realms have in common, as sessions are sent it. Text keeps its address for
// as long as it stays the same, so to compare it is to compare pointers.
#pragma once

#include "core/page.hpp"
#include "corrie/world.hpp"
#include "ecs/store.hpp"
#include "net/peer.hpp"

namespace corrie::serve {

// Replaces it only with text that differs.
void renew(net::Bytes& kept, std::string text);

class Content {
 public:
  void update(const World& world);

  net::Bytes types, flavours, models;
  // It changes with all that an entity has outside its chunk: its name, and sparse components.
  Hash loose_parts = 0;

 private:
  Page<Schema> schema_;
  Flavours catalogue_;
  Page<Value> notes_;
  Page<detail::EntityNames> names_;
  std::uint64_t namings_ = 0;
};

}  // namespace corrie::serve
