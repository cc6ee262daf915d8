// A flavour is what a kind of entity has in common: invariants, which it holds once for them all,
// and the initial values of their components. An entity's flavour is its FlavourId component.
//
//   const auto speeds = tick.flavours().column<Speed>();
//   tick.query().each([&](FlavourId flavour, Velocity& velocity) {
//     if (const Speed* speed = speeds[flavour]) velocity.x = speed->value;
//   });
//
// A copy costs a counter, and an invariant takes its memory once, however many entities have it.
// Commands change a world's flavours between ticks. Pointers, columns and ids are good until then.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "corrie/describe.hpp"
#include "corrie/detail/inside.hpp"
#include "corrie/entities.hpp"
#include "corrie/schema.hpp"
#include "corrie/value.hpp"

namespace corrie {

namespace detail {
struct Catalogue;
}

// One invariant or initial value, of every flavour.
template <class T>
class FlavourColumn {
 public:
  // Null if the flavour has no T.
  [[nodiscard]] const T* operator[](FlavourId flavour) const {
    return flavour.number < values_.size() ? static_cast<const T*>(values_[flavour.number])
                                           : nullptr;
  }

 private:
  friend class Flavours;

  explicit FlavourColumn(std::span<const void* const> values) : values_(values) {}

  std::span<const void* const> values_;
};

class Flavours {
 public:
  Flavours();
  // From a table of names and definitions, as under [flavours] in a scene.
  Flavours(const Schema& schema, const Value& table);
  // That table again: only what each flavour sets, and nothing that it inherits.
  [[nodiscard]] Value to_value() const;
  // The same as bytes. They hold the names of fields, so they outlive a change of layout.
  [[nodiscard]] std::string to_binary() const;
  static Flavours from_binary(const Schema& schema, std::string_view bytes);

  [[nodiscard]] std::size_t size() const;                     // ids run from 1 to this
  [[nodiscard]] FlavourId find(std::string_view name) const;  // null if there is none
  // These throw Error for a flavour that does not exist.
  [[nodiscard]] FlavourId operator[](std::string_view name) const;
  [[nodiscard]] const std::string& name(FlavourId flavour) const;
  [[nodiscard]] FlavourId base(FlavourId flavour) const;
  [[nodiscard]] const Value& definition(FlavourId flavour) const;
  // Every field of all that it has, whether set, inherited or implied.
  [[nodiscard]] Value flattened(FlavourId flavour) const;

  // An invariant, or the initial value of a component. Null if the flavour has none.
  template <class T>
  [[nodiscard]] const T* get(FlavourId flavour) const {
    return column<T>()[flavour];
  }
  // For many get()s in a row: each is then one load.
  template <class T>
  [[nodiscard]] FlavourColumn<T> column() const {
    return FlavourColumn<T>(column(*type_of<T>()));
  }
  // What Schema::infer() made of the flavour's invariant. Null if it has none.
  template <class Invariant, class Cache>
  [[nodiscard]] const Cache* inferred(FlavourId flavour) const {
    return static_cast<const Cache*>(
        inferred(flavour, *type_of<Invariant>(), &detail::type_tag<Cache>));
  }

  // Components that are given take the place of initial values, and of their constructors.
  template <class... T>
  Entity spawn(Entities& entities, FlavourId flavour, Vec3 position, T... components) const {
    Entity entity;
    spawn_into(entities, {&entity, 1}, 0, flavour, parts(Position{position}, components...));
    return entity;
  }
  template <class... T>
  void spawn(Deferred& later, FlavourId flavour, Vec3 position, T... components) const {
    later.call([this, realm = later.realm(), flavour, position,
                ... given = std::move(components)](Entities& entities) {
      Entity entity;
      spawn_into(entities, {&entity, 1}, realm, flavour, parts(Position{position}, given...));
    });
  }
  // Spawns as many as `made` has room for.
  void spawn_into(Entities& entities, std::span<Entity> made, RealmIndex realm, FlavourId flavour,
                  std::span<const Entities::Part> components = {}) const;

  [[nodiscard]] std::uint64_t hash() const;

 private:
  friend struct detail::Inside;

  explicit Flavours(std::shared_ptr<const detail::Catalogue> catalogue);

  template <class... T>
  static std::array<Entities::Part, sizeof...(T)> parts(const T&... components) {
    return {{{type_of<T>().get(), &components}...}};
  }
  [[nodiscard]] std::span<const void* const> column(const Type& type) const;
  [[nodiscard]] const void* inferred(FlavourId flavour, const Type& type, const void* tag) const;

  std::shared_ptr<const detail::Catalogue> catalogue_;
};

}  // namespace corrie
