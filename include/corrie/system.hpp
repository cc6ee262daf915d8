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
// data may run at once, so a system keeps its state in components and nowhere else.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "corrie/entities.hpp"
#include "corrie/query.hpp"
#include "corrie/schema.hpp"

namespace corrie {

class Flavours;
class World;

// What a system sees of one tick in one realm.
class Tick {
 public:
  explicit Tick(detail::Turn& turn) : turn_(&turn) {}

  [[nodiscard]] std::uint64_t number() const;  // the first is 1
  [[nodiscard]] double seconds() const;        // how much time it stands for
  [[nodiscard]] RealmIndex realm() const;
  // Seeded by the realm, the tick and the system's name. In parallel, draw from keyed() dice.
  [[nodiscard]] Dice& dice();
  [[nodiscard]] const Flavours& flavours() const;
  // For its voxels, water and constants. Reach entities through the functions below.
  [[nodiscard]] const World& world() const;

  [[nodiscard]] Query query();
  [[nodiscard]] bool alive(Entity entity) const;
  // As in Entities.
  template <class T>
  [[nodiscard]] const T* get(Entity entity) const {
    return reading(*type_of<T>()).template get<T>(entity);
  }
  template <class T>
  [[nodiscard]] Lookup<T> lookup() const {
    return reading(*type_of<T>()).template lookup<T>();
  }
  template <class T>
  [[nodiscard]] T* write(Entity entity) {
    return static_cast<T*>(write(entity, *type_of<T>()));
  }
  // Lands at the fence, after every stage of the tick.
  [[nodiscard]] Deferred& later();

  // Every system sees an event once: in this tick if it runs after the sender, else in the next.
  template <class E>
  void send(const E& event) {
    send(*type_of<E>(), &event);
  }
  template <class E>
  [[nodiscard]] std::span<const E> events() const {
    const auto [first, count] = events(*type_of<E>());
    return {static_cast<const E*>(first), count};
  }

 private:
  [[nodiscard]] const Entities& reading(const Type& type) const;
  void* write(Entity entity, const Type& type);
  void send(const Type& type, const void* event);
  [[nodiscard]] std::pair<const void*, std::size_t> events(const Type& type) const;

  detail::Turn* turn_;
};

#ifdef NDEBUG
constexpr bool debug_build = false;
#else
constexpr bool debug_build = true;
#endif

struct System {
  std::string name;
  // Components and events, by name. To write is also to read; to send an event is to write it.
  // with(), without() and what is deferred need no mention.
  std::vector<std::string> reads, writes;
  std::vector<std::string> after, before;  // other systems
  std::function<void(Tick&)> run;
  bool guarded = debug_build;  // whether to throw an Error at any use that was not declared
};

}  // namespace corrie
