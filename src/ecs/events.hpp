// The events of one realm, each type in the order sent.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "core/page.hpp"
#include "corrie/schema.hpp"
#include "ecs/column.hpp"

namespace corrie::detail {

class Events {
 public:
  using Span = std::pair<const void*, std::size_t>;

  // `now` is never earlier than it was the last time.
  void send(const Definition& kind, const void* event, Stamp now);
  // Those sent from `begin` up to, but not including, `end`.
  [[nodiscard]] Span between(const Definition& kind, Stamp begin, Stamp end) const;
  void drop_before(Stamp oldest);

  // Calls visit(type, event, stamp).
  template <class Visit>
  void for_each(Visit visit) const {
    for (const Page<Queue>& queue : queues_) {
      for (std::size_t at = 0; at < queue->stamps.size(); ++at) {
        visit(*queue->type, queue->values.at(at), queue->stamps[at]);
      }
    }
  }
  // Calls visit(type, event).
  template <class Visit>
  void rewrite(Visit visit) {
    for (Page<Queue>& page : queues_) {
      AnyVector& values = page.write().values;
      for (std::size_t at = 0; at < values.size(); ++at) visit(values.type(), values.at(at));
    }
  }

  [[nodiscard]] bool empty() const { return queues_.empty(); }
  void hash_into(Hasher& hasher) const;

 private:
  struct Queue {
    std::uint64_t key;
    TypePtr type;
    AnyVector values;
    std::vector<Stamp> stamps;

    explicit Queue(const Definition& kind) : key(kind.key), type(kind.type), values(kind.type) {}
    [[nodiscard]] std::size_t count_before(Stamp stamp) const;
    void hash_into(Hasher& hasher) const;
  };

  std::vector<Page<Queue>> queues_;  // in order of key, and none of them empty
};

}  // namespace corrie::detail
