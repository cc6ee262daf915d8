// A world's catalogue of realms. The slots are its state, and all else is worked out from them.
// They stand on shelves, which are pages, so to copy or hash it costs little for those that sleep.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/function_ref.hpp"
#include "core/text.hpp"
#include "corrie/entities.hpp"
#include "world/rota.hpp"
#include "world/slot.hpp"

namespace corrie {

// The id that a name such as "#7" stands for.
std::optional<RealmId> realm_id_in(std::string_view name);

class Realms {
 public:
  // Tells the entities which realms exist. Throws Error if the slots contradict each other, or an
  // entity is in a realm that is not among them.
  Realms(std::vector<RealmSlot> slots, Entities& entities);

  [[nodiscard]] RealmIndex slot_count() const;
  [[nodiscard]] const RealmSlot& operator[](RealmIndex index) const {
    return shelves_[index / shelf_slots]->slots[index % shelf_slots];
  }
  [[nodiscard]] RealmId id_of(RealmIndex index) const { return {index, (*this)[index].generation}; }
  [[nodiscard]] bool has(RealmId id) const;
  [[nodiscard]] std::optional<RealmIndex> find(std::string_view name) const;
  // Both throw Error if there is no such realm.
  [[nodiscard]] const RealmSlot& at(RealmId id) const;
  [[nodiscard]] RealmIndex named(std::string_view name) const;
  [[nodiscard]] Names names() const;

  [[nodiscard]] const RealmCounts& counts() const { return counts_; }
  [[nodiscard]] const Rota& rota() const { return running_->rota; }
  // The realms under one, at any depth, that are not dormant.
  [[nodiscard]] std::span<const RealmIndex> listeners(RealmIndex index) const;
  [[nodiscard]] std::size_t children(RealmIndex index) const;
  [[nodiscard]] const std::vector<RealmIndex>& closing() const { return running_->closing.all(); }
  [[nodiscard]] Hash hash() const;

  // It takes the lowest free index, and begins awake and unpinned.
  RealmId add(Charter charter, Page<Realm> realm, Entities& entities);
  void remove(RealmIndex index, Entities& entities);
  // For any change to a realm's state, period or seed.
  void change(RealmIndex index, Entities& entities, FunctionRef<void(RealmSlot&)> edit);
  // For other changes. It is good until the catalogue is next copied, hashed or added to.
  [[nodiscard]] RealmSlot& write(RealmIndex index) {
    return shelves_[index / shelf_slots].write().slots[index % shelf_slots];
  }

 private:
  static constexpr RealmIndex shelf_slots = 64;

  struct Shelf {
    std::vector<RealmSlot> slots;

    void hash_into(Hasher& hasher) const;
  };
  // This changes only as realms open and close...
  struct Roll {
    std::map<std::string, RealmIndex, std::less<>> names;
    std::map<RealmIndex, std::size_t> children;
    std::set<RealmIndex> free;
  };
  // ...and this as they wake and sleep.
  struct Running {
    Rota rota;
    std::map<RealmIndex, RealmList> listeners;
    RealmList closing;
  };

  void append(RealmSlot slot);
  void check_slot(RealmIndex index) const;
  void enrol(RealmIndex index);
  void enlist(RealmIndex index, Entities& entities);
  void delist(RealmIndex index);
  void listen(RealmIndex index, bool listening);

  std::vector<Page<Shelf>> shelves_;
  Page<Roll> roll_ = make_page<Roll>();
  Page<Running> running_ = make_page<Running>();
  RealmCounts counts_;
};

// How many ticks a world has run. Its entities keep that clock.
std::uint64_t ticks_run(const Entities& entities);

}  // namespace corrie
