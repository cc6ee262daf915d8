#include "ecs/events.hpp"

#include <algorithm>

#include "core/binary.hpp"

namespace corrie::detail {
namespace {

auto place_of(auto& queues, std::uint64_t key) {
  return std::ranges::lower_bound(queues, key, {}, [](const auto& queue) { return queue->key; });
}

}  // namespace

void Events::send(const Definition& kind, const void* event, Stamp now) {
  auto at = place_of(queues_, kind.key);
  if (at == queues_.end() || (*at)->key != kind.key) {
    at = queues_.insert(at, make_page<Queue>(kind));
  }
  Queue& queue = at->write();
  queue.values.append(event);
  queue.stamps.push_back(now);
}

Events::Span Events::between(const Definition& kind, Stamp begin, Stamp end) const {
  const auto at = place_of(queues_, kind.key);
  if (at == queues_.end() || (*at)->key != kind.key) return {};
  const Queue& queue = **at;
  const std::size_t first = queue.count_before(begin);
  return {queue.values.at(first), queue.count_before(end) - first};
}

void Events::drop_before(Stamp oldest) {
  std::erase_if(queues_, [&](const Page<Queue>& queue) { return queue->stamps.back() < oldest; });
  for (Page<Queue>& page : queues_) {
    const std::size_t dropped = page->count_before(oldest);
    if (dropped == 0) continue;
    Queue& queue = page.write();
    AnyVector kept(queue.type);
    for (std::size_t at = dropped; at < queue.values.size(); ++at) kept.append(queue.values.at(at));
    queue.values = std::move(kept);
    std::erase_if(queue.stamps, [&](Stamp stamp) { return stamp < oldest; });
  }
}

void Events::hash_into(Hasher& hasher) const {
  for (const Page<Queue>& queue : queues_) hasher.add(queue.hash());
}

std::size_t Events::Queue::count_before(Stamp stamp) const {
  return static_cast<std::size_t>(std::ranges::lower_bound(stamps, stamp) - stamps.begin());
}

void Events::Queue::hash_into(Hasher& hasher) const {
  corrie::hash_into(hasher.add(key).add_all(stamps), *type, values.at(0), values.size());
}

}  // namespace corrie::detail
