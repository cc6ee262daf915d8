#include "server/encoder.hpp"

namespace corrie::serve {
namespace {

using wire::Builder, wire::Offset;

// How the entities of one view differ from those of another.
class EntityChanges {
 public:
  EntityChanges(const Glimpse& before, const Glimpse& after) {
    if (before.roster == after.roster && before.area == after.area) return;
    const std::span<const Roster::Row> olds = before.roster ? before.roster->rows : none_;
    const Roster::Row newborn;
    auto old = olds.begin();
    const auto pass = [&] {
      if (old->within(before.area)) left.push_back(old->entity.id());
      ++old;
    };
    for (const Roster::Row& row : after.roster->rows) {
      if (!row.within(after.area)) continue;
      while (old != olds.end() && old->entity != row.entity &&
             old->entity.index() <= row.entity.index()) {
        pass();
      }
      const bool met = old != olds.end() && old->entity == row.entity;
      const bool known = met && old->within(before.area);
      if (!known) arrived.push_back(row.entity.id());
      compare(known ? *old : newborn, row);
      if (met) ++old;
    }
    while (old != olds.end()) pass();
  }

  [[nodiscard]] bool empty() const {
    return left.empty() && arrived.empty() && components.empty() && moves.empty() && names.empty();
  }

  struct Component {
    std::vector<std::uint32_t> removed, changed;
    std::string values;
  };

  std::vector<std::uint64_t> left, arrived;
  std::map<std::uint16_t, Component> components;
  std::string moves;
  std::vector<std::pair<std::uint32_t, std::string_view>> names;

 private:
  void compare(const Roster::Row& old, const Roster::Row& row) {
    const std::uint32_t index = row.entity.index();
    if (old.hash != row.hash) compare(index, old.packed, row.packed);
    if (old.placed && !row.placed) {
      static const std::uint32_t position = Schema()["position"].id;  // the same in every schema
      components[position].removed.push_back(index);
    }
    if (!row.placed || (old.placed && old.at == row.at)) return;
    wire::put_varint(moves, index - std::exchange(last_moved_, index));
    for (std::size_t axis = 0; axis < row.at.size(); ++axis) {
      wire::put_signed(moves, static_cast<std::int64_t>(row.at[axis] - old.at[axis]));
    }
  }

  void compare(std::uint32_t index, std::string_view olds, std::string_view news) {
    const auto next = [](std::string_view& all) {
      return all.empty() ? std::nullopt : std::optional(Packed::take(all));
    };
    for (auto old = next(olds), now = next(news); old || now;) {
      if (!now || (old && old->number < now->number)) {
        if (old->number == Packed::name) names.emplace_back(index, "");
        if (old->number != Packed::name) components[old->number].removed.push_back(index);
        old = next(olds);
        continue;
      }
      const bool had = old && old->number == now->number;
      if (!had || old->value != now->value) set(index, *now);
      if (had) old = next(olds);
      now = next(news);
    }
  }

  void set(std::uint32_t index, const Packed& part) {
    if (part.number == Packed::name) {
      names.emplace_back(index, part.value);
      return;
    }
    Component& component = components[part.number];
    component.changed.push_back(index);
    component.values += part.value;
  }

  std::vector<Roster::Row> none_;
  std::uint32_t last_moved_ = 0;
};

template <class T>
Offset<flatbuffers::Vector<T>> add_any(Builder& builder, const std::vector<T>& items) {
  return items.empty() ? 0 : builder.CreateVector(items);
}

// One that names entities is for those who see any of them.
std::vector<Offset<wire::Event>> add_events(Builder& builder, const Glimpse& before,
                                            const Glimpse& after, const EventLog& events) {
  const auto seen = [&](Entity entity) {
    return after.roster->shows(entity, after.area) || before.roster->shows(entity, before.area);
  };
  std::vector<Offset<wire::Event>> added;
  const std::uint64_t first = events.end - events.latest.size();
  for (std::uint64_t at = std::max(before.events_end, first); at < after.events_end; ++at) {
    const HeardEvent& event = events.latest[at - first];
    if (!event.about.empty() && std::ranges::none_of(event.about, seen)) continue;
    const auto type = builder.CreateSharedString(event.type);
    added.push_back(
        wire::CreateEvent(builder, event.tick, type, builder.CreateString(event.fields)));
  }
  return added;
}

const LandColumnPtr& column_in(const Glimpse& glimpse, StackKey key) {
  static const LandColumnPtr blank;
  const auto found = glimpse.columns.find(key);
  return found != glimpse.columns.end() ? found->second : blank;
}

bool needs_snapshot(const Glimpse& before, const Glimpse& after) {
  const auto outline_changed = [&](const auto& entry) {
    const auto& old = entry.second->planes[wire::Plane::outside];
    if (!old || !after.area.contains(entry.first)) return false;
    const LandColumnPtr& now = column_in(after, entry.first);
    const auto marks = now ? now->planes[wire::Plane::outside] : nullptr;
    return marks != old && (!marks || *marks != *old);
  };
  return before.realm != after.realm || before.land != after.land || before.types != after.types ||
         std::ranges::any_of(before.columns, outline_changed);
}

}  // namespace

const Encoder::Encoded& Encoder::encode(GlimpsePtr before, const GlimpsePtr& after,
                                        const EventLog& events) {
  if (before && needs_snapshot(*before, *after)) before = nullptr;
  const auto key = std::pair(before, after);
  if (const auto known = updates_.find(key); known != updates_.end()) return known->second;
  Encoded encoded = {write(before.get(), *after, events), !before};
  if (encoded.bytes) ++encodings_;
  bytes_ += sizeof(Glimpse) + sizeof(LandColumn) * after->columns.size();
  bytes_ += encoded.bytes ? encoded.bytes->size() : 0;
  return updates_[key] = std::move(encoded);
}

void Encoder::forget() {
  updates_.clear();
  patches_.clear();
  bytes_ = 0;
}

net::Bytes Encoder::write(const Glimpse* before, const Glimpse& after, const EventLog& events) {
  const Glimpse nothing;
  const Glimpse& old = before != nullptr ? *before : nothing;
  const EntityChanges entities(old, after);
  Builder builder(1024 + entities.moves.size());

  const auto add_text = [&](net::Bytes Glimpse::*member) -> Offset<flatbuffers::String> {
    return old.*member == after.*member ? 0 : builder.CreateString(*(after.*member));
  };
  const auto realm = add_text(&Glimpse::realm);
  const auto land = add_text(&Glimpse::land);
  const auto types = add_text(&Glimpse::types);
  const auto flavours = add_text(&Glimpse::flavours);
  const auto materials = add_text(&Glimpse::materials);
  const auto constants = add_text(&Glimpse::constants);
  const auto models = old.models != after.models ? wire::add_bytes(builder, *after.models) : 0;
  const auto columns = add_any(builder, add_columns(builder, old, after));
  const auto heard =
      before != nullptr ? add_any(builder, add_events(builder, old, after, events)) : 0;
  const bool lost = before != nullptr && old.events_end < events.end - events.latest.size();
  const bool moved = before == nullptr || old.area != after.area;
  if (builder.GetSize() == 0 && entities.empty() && !moved && !lost) return nullptr;

  std::vector<Offset<wire::ComponentChanges>> components;
  components.reserve(entities.components.size());
  for (const auto& [number, changes] : entities.components) {
    const auto removed = add_any(builder, changes.removed);
    const auto changed = add_any(builder, changes.changed);
    components.push_back(wire::CreateComponentChanges(builder, number, removed, changed,
                                                      wire::add_bytes(builder, changes.values)));
  }
  std::vector<Offset<wire::Name>> names;
  names.reserve(entities.names.size());
  for (const auto& [index, name] : entities.names) {
    names.push_back(
        wire::CreateName(builder, index, builder.CreateString(name.data(), name.size())));
  }
  const wire::Point low(after.region.low.x, after.region.low.y, after.region.low.z);
  const wire::Point high(after.region.high.x, after.region.high.y, after.region.high.z);
  return wire::finish(
      builder,
      wire::CreateUpdate(builder, before == nullptr, after.serial, after.tick, after.realm_tick,
                         after.paused, realm, land, types, flavours, materials, constants, models,
                         moved ? &low : nullptr, moved ? &high : nullptr, columns,
                         add_any(builder, entities.left), add_any(builder, entities.arrived),
                         add_any(builder, components), wire::add_bytes(builder, entities.moves),
                         add_any(builder, names), heard, lost));
}

std::vector<Offset<wire::Column>> Encoder::add_columns(Builder& builder, const Glimpse& before,
                                                       const Glimpse& after) {
  std::vector<Offset<wire::Column>> columns;
  const auto add = [&](StackKey key, const LandColumnPtr& old, const LandColumnPtr& now) {
    if (old == now) return;
    std::vector<Offset<wire::Patch>> added;
    for (const Patch& patch : patches(old, now)) {
      added.push_back(wire::CreatePatch(builder, patch.plane, patch.level, patch.length,
                                        wire::add_bytes(builder, patch.runs)));
    }
    if (added.empty()) return;
    columns.push_back(wire::CreateColumn(builder, key.x, key.z, builder.CreateVector(added)));
  };
  for (const auto& [key, now] : after.columns) add(key, column_in(before, key), now);
  for (const auto& [key, old] : before.columns) {
    if (after.area.contains(key) && !after.columns.contains(key)) add(key, old, nullptr);
  }
  return columns;
}

const std::vector<Encoder::Patch>& Encoder::patches(const LandColumnPtr& before,
                                                    const LandColumnPtr& after) {
  const auto key = std::pair(before, after);
  if (const auto known = patches_.find(key); known != patches_.end()) return known->second;
  const LandColumn blank;
  const LandColumn& old = before ? *before : blank;
  const LandColumn& now = after ? *after : blank;

  std::vector<Patch> all;
  const auto add = [&](wire::Plane plane, int level, const wire::Words& from,
                       const wire::Words& to) {
    std::string runs = wire::runs_between(from, to);
    if (runs.empty() && from.size() == to.size()) return;
    all.push_back({plane, static_cast<std::uint16_t>(level), static_cast<std::uint32_t>(to.size()),
                   std::move(runs)});
  };
  for (const wire::Plane plane : wire::EnumValuesPlane()) {
    if (plane >= wire::Plane::outside) {
      const wire::Words empty;
      const auto &from = old.planes[plane], &to = now.planes[plane];
      if (from != to) add(plane, 0, from ? *from : empty, to ? *to : empty);
      continue;
    }
    const Stack none;
    const auto stack = [&](const LandColumn& of) -> const Stack& {
      const Page<Stack>& page = wire::stack_of(of.voxels, plane);
      return page ? *page : none;
    };
    const Stack &from = stack(old), &to = stack(now);
    for (int y = 0; y < std::max(from.height(), to.height()); y += chunk_side) {
      if (from.chunk(y) == to.chunk(y)) continue;
      add(plane, y / chunk_side, wire::words_of(from.chunk(y)), wire::words_of(to.chunk(y)));
    }
  }
  return patches_[key] = std::move(all);
}

}  // namespace corrie::serve
