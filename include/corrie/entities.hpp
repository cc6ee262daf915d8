// Entities and their components, stored in columns by archetype (the set of components) and realm.
//
// To get a component costs two loads from memory. To add or remove one moves the entity's row,
// unless it is sparse. A copy is independent, and shares every column with its original until one
// of them writes it. Many threads may read, or one may change. A pointer to a component is good
// until that type is next written, or any entity is spawned, destroyed, moved, or gains or loses a
// component.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <new>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "corrie/describe.hpp"
#include "corrie/detail/directory.hpp"
#include "corrie/detail/inside.hpp"
#include "corrie/query.hpp"
#include "corrie/schema.hpp"

namespace corrie {

template <class T>
class Lookup;

namespace detail {
class Store;
}  // namespace detail

class Entities {
 public:
  // A component for a new entity. A null value stands for the type's default.
  struct Part {
    const Type* type = nullptr;
    const void* value = nullptr;
  };

  // Zero threads means one a core. Their number never changes a result.
  explicit Entities(const Schema& schema = {}, int threads = 1);
  Entities(const Entities& other);
  Entities(Entities&& other) noexcept;
  Entities& operator=(Entities other) noexcept;
  ~Entities();

  [[nodiscard]] const Schema& schema() const;
  template <class T>
  void define(Role role = Role::component) {
    define(type_of<T>(), role);
  }
  void define(TypePtr type, Role role);

  template <class... T>
  Entity spawn(T... components) {
    Entity entity;
    spawn_into({&entity, 1}, 0, std::array<Part, sizeof...(T)>{{part(components)...}});
    return entity;
  }
  // Many alike, at the cost of filling their columns.
  template <class... T>
  std::vector<Entity> spawn_batch(std::size_t count, T... components) {
    std::vector<Entity> made(count);
    spawn_into(made, 0, std::array<Part, sizeof...(T)>{{part(components)...}});
    return made;
  }
  // Spawns as many as `made` has room for. The values may not be components of these entities.
  void spawn_into(std::span<Entity> made, RealmIndex realm, std::span<const Part> parts);
  // False if it was gone already.
  bool destroy(Entity entity);

  [[nodiscard]] bool alive(Entity entity) const;
  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] std::size_t size(RealmIndex realm) const;

  // Null if the entity is gone, or has no T. write() counts as a change.
  template <class T>
  [[nodiscard]] const T* get(Entity entity) const {
    return static_cast<const T*>(get(entity, *type_of<T>()));
  }
  template <class T>
  [[nodiscard]] T* write(Entity entity) {
    return static_cast<T*>(write(entity, *type_of<T>()));
  }
  // Replaces the T that it has, if any. An entity that is gone is an Error.
  template <class T>
  void add(Entity entity, T component = {}) {
    new (make_room(entity, *type_of<T>())) T(std::move(component));
  }
  // False if there was none to remove.
  template <class T>
  bool remove(Entity entity) {
    return remove(entity, *type_of<T>());
  }
  // For many get()s in a row. Making one costs a few nanoseconds for each thousand entities.
  template <class T>
  [[nodiscard]] Lookup<T> lookup() const {
    return Lookup<T>(directory(*type_of<T>()));
  }

  // The same, for types that are known only as the program runs.
  [[nodiscard]] const void* get(Entity entity, const Type& type) const;
  [[nodiscard]] void* write(Entity entity, const Type& type);
  void add(Entity entity, const Type& type, const void* value);
  bool remove(Entity entity, const Type& type);

  // While a query runs, spawn, destroy, add and remove are Errors. Take a Deferred& for them: it
  // lands when the query ends.
  [[nodiscard]] Query query() { return {*this, this, nullptr}; }
  [[nodiscard]] Query query() const { return {*this, nullptr, nullptr}; }

  [[nodiscard]] RealmIndex realm_of(Entity entity) const;
  // Keeps its id. To the systems of that realm, all its components have changed. In a world it is
  // an Error: teleport the entity instead.
  void move(Entity entity, RealmIndex realm);

  // A name belongs to one entity at a time, and never affects a result. "" is no name.
  void rename(Entity entity, std::string name);
  [[nodiscard]] std::string_view name_of(Entity entity) const;
  [[nodiscard]] Entity named(std::string_view name) const;  // null if there is none

  template <class E>
  void send(E event, RealmIndex realm = 0) {
    send(*type_of<E>(), &event, realm);
  }
  // Those sent during the last tick and since.
  template <class E>
  [[nodiscard]] std::span<const E> events(RealmIndex realm = 0) const {
    const auto [first, count] = events(*type_of<E>(), realm);
    return {static_cast<const E*>(first), count};
  }

  // Of all that decides the future. It costs as much as was written since the last time.
  [[nodiscard]] std::uint64_t hash() const;

 private:
  friend class Tick;
  friend struct detail::Inside;

  template <class T>
  static Part part(const T& component) {
    return {type_of<T>().get(), &component};
  }
  [[nodiscard]] bool holds(RealmIndex realm, Entity entity) const;
  void* make_room(Entity entity, const Type& type);
  [[nodiscard]] detail::Directory directory(const Type& type) const;
  void send(const Type& type, const void* event, RealmIndex realm);
  [[nodiscard]] std::pair<const void*, std::size_t> events(const Type& type,
                                                           RealmIndex realm) const;

  std::unique_ptr<detail::Store> store_;
};

// Entities::get() at its quickest. It goes stale when a pointer to a T would.
template <class T>
class Lookup {
 public:
  // Each get misses the cache twice, and the fewer instructions it has, the more of them a
  // processor can overlap. So as a rule it makes no call, and one comparison finds every stale id.
  [[nodiscard]] const T* operator[](Entity entity) const {
    using namespace detail;
    const std::size_t page = entity.index() >> slot_page_bits;
    if (page >= directory_.briefs.size()) [[unlikely]] {
      return elsewhere(entity, page);
    }
    const std::uint32_t brief = *directory_.briefs[page].template at<std::uint32_t>(entity.index());
    std::uint64_t location = brief ^ entity.generation() << brief_location_bits;
    if (location >= brief_end_) [[unlikely]] {
      location =
          location_in(*directory_.slots[page].template at<std::uint64_t>(entity.index()), entity);
      if (location >> location_bits != 0) return nullptr;
    }
    const Window column = directory_.columns[location >> row_bits];
    return column ? column.at<T>(location) : nullptr;
  }

 private:
  friend class Entities;
  friend class Tick;

  explicit Lookup(detail::Directory directory)
      : directory_(std::move(directory)),
        brief_end_(std::min<std::uint64_t>(directory_.columns.size() << detail::row_bits,
                                           (1 << detail::brief_location_bits) - 1)) {}

  [[nodiscard]] const T* elsewhere(Entity entity, std::size_t page) const {
    if (directory_.entities != nullptr) {
      return static_cast<const T*>(
          detail::find_in_realm(*directory_.entities, *directory_.type, directory_.realm, entity));
    }
    if (page >= directory_.parts.size() || directory_.parts[page].owners.empty()) return nullptr;
    const detail::Directory::Part& part = directory_.parts[page];
    const std::size_t row = part.rows[entity.index() % (1 << detail::slot_page_bits)];
    if (row >= part.owners.size() || part.owners[row] != entity) return nullptr;
    return static_cast<const T*>(part.values) + row;
  }

  detail::Directory directory_;
  std::uint64_t brief_end_;  // no location in a brief slot is as great, nor is that of `no_brief`
};

// Changes that wait: those of a system until the tick's fence, those of any other query until it
// ends. They land in the order of systems, then of rows, whatever the threads did. One that is
// about an entity that has gone by then is dropped.
class Deferred {
 public:
  explicit Deferred(RealmIndex realm = 0) : realm_(realm) {}

  template <class... T>
  void spawn(T... components) {
    call([realm = realm_, ... parts = std::move(components)](Entities& entities) {
      Entity entity;
      entities.spawn_into(
          {&entity, 1}, realm,
          std::array<Entities::Part, sizeof...(T)>{{{type_of<T>().get(), &parts}...}});
    });
  }
  void destroy(Entity entity) {
    call([entity](Entities& entities) { entities.destroy(entity); });
  }
  template <class T>
  void add(Entity entity, T component = {}) {
    call([entity, value = std::move(component)](Entities& entities) {
      if (entities.alive(entity)) entities.add(entity, value);
    });
  }
  template <class T>
  void remove(Entity entity) {
    call([entity](Entities& entities) { entities.remove<T>(entity); });
  }
  template <class E>
  void send(E event) {
    call([realm = realm_, value = std::move(event)](Entities& entities) {
      entities.send(value, realm);
    });
  }
  // Any other change.
  void call(std::function<void(Entities&)> change) { changes_.push_back(std::move(change)); }

  [[nodiscard]] RealmIndex realm() const { return realm_; }
  [[nodiscard]] bool empty() const { return changes_.empty(); }
  // Both leave their source empty.
  void append(Deferred& later);
  void land(Entities& entities);

 private:
  RealmIndex realm_;
  std::vector<std::function<void(Entities&)>> changes_;
};

}  // namespace corrie
