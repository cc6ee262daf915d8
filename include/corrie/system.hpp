// A system is a function that runs once a tick in each realm.
//
//   world.add_system({.name = "drift", .reads = {"velocity"}, .writes = {"position"},
//                     .run = [](corrie::Tick& tick) {
//                       const double seconds = tick.seconds();
//                       tick.query().each([=](Position& at, const Velocity& v) {
//                         at = {at + v * seconds};
//                       });
//                     }});
//
// Systems take effect in the order added, as amended by `after` and `before`. Those that share no
// data may run at once, and so may one system in many realms, so a system keeps its state in
// components and nowhere else. A dormant realm costs it nothing. A Tick, and all that it gives, is
// good only until the system returns.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "corrie/detail/inside.hpp"
#include "corrie/entities.hpp"
#include "corrie/query.hpp"
#include "corrie/schema.hpp"
#include "corrie/space.hpp"

namespace corrie {

class Flavours;
class RealmView;
class World;

// What a system sees of one tick in one realm. To it, the entities of other realms do not exist.
class Tick {
 public:
  [[nodiscard]] std::uint64_t number() const;  // by the realm's own clock; the first is 1
  [[nodiscard]] std::uint64_t ticks() const;   // how many it stands for, in a divided realm
  [[nodiscard]] double seconds() const;        // how much time it stands for
  [[nodiscard]] RealmIndex realm() const;
  // Seeded by the realm, the tick and the system's name. In parallel, draw from keyed() dice.
  [[nodiscard]] Dice& dice();
  [[nodiscard]] const Flavours& flavours() const;
  // For voxels, water and constants. Reach entities through the functions below.
  [[nodiscard]] RealmView here() const;
  [[nodiscard]] const World& world() const;

  [[nodiscard]] Query query();
  [[nodiscard]] bool alive(Entity entity) const;
  // Where the realm's entities were as this system began. The system must be `spatial`.
  [[nodiscard]] const Space& space() const;
  // As in Entities.
  template <class T>
  [[nodiscard]] const T* get(Entity entity) const {
    return static_cast<const T*>(get(entity, *type_of<T>()));
  }
  template <class T>
  [[nodiscard]] Lookup<T> lookup() const {
    return Lookup<T>(directory(*type_of<T>()));
  }
  template <class T>
  [[nodiscard]] T* write(Entity entity) {
    return static_cast<T*>(write(entity, *type_of<T>()));
  }
  // Lands at the fence, after every stage of the tick.
  [[nodiscard]] Deferred& later();
  // Lands then too. A realm or a position that cannot be entered is an Error at once. In a parallel
  // query, pass the Deferred& that it gives.
  void teleport(Entity entity, RealmId to, std::optional<Vec3> position = {}) {
    teleport(later(), entity, to, position);
  }
  void teleport(Deferred& later, Entity entity, RealmId to,
                std::optional<Vec3> position = {}) const;

  // Every system sees an event once: in this tick if it runs after the sender, else in the next.
  template <class E>
  void send(const E& event) {
    send(*type_of<E>(), &event);
  }
  // Sends it here, and at the fence to every realm under this one that is not dormant.
  template <class E>
  void announce(const E& event) {
    announce(*type_of<E>(), &event);
  }
  template <class E>
  [[nodiscard]] std::span<const E> events() const {
    const auto [first, count] = events(*type_of<E>());
    return {static_cast<const E*>(first), count};
  }

 private:
  friend struct detail::Inside;

  explicit Tick(detail::Turn& turn) : turn_(&turn) {}

  [[nodiscard]] const Entities& reading(const Type& type) const;
  [[nodiscard]] detail::Directory directory(const Type& type) const;
  [[nodiscard]] const void* get(Entity entity, const Type& type) const;
  void* write(Entity entity, const Type& type);
  void announce(const Type& type, const void* event);
  void send(const Type& type, const void* event);
  [[nodiscard]] std::pair<const void*, std::size_t> events(const Type& type) const;

  detail::Turn* turn_;
};

namespace detail {
#ifdef NDEBUG
constexpr bool debug_build = false;
#else
constexpr bool debug_build = true;
#endif
}  // namespace detail

struct System {
  std::string name;
  // Components and events, by name. To write is also to read; to send an event is to write it.
  // with(), without() and what is deferred need no mention.
  std::vector<std::string> reads, writes;
  std::vector<std::string> after, before;  // other systems
  // It runs only in the realms that have one of these names or tags; with neither, in all.
  std::vector<std::string> realms, tags;
  std::vector<int> tiers;  // its queries visit only the entities in these; by default, all
  bool full_rate = false;  // it runs in every tick even where the realm is divided
  bool spatial = false;    // it searches Tick::space(), and so reads position
  std::function<void(Tick&)> run;
  // Whether to throw an Error at any use that was not declared. By default, unless NDEBUG is set.
  bool guarded = detail::debug_build;
};

}  // namespace corrie
