#include "server/roster.hpp"

#include <cstring>

#include "core/binary.hpp"

namespace corrie::serve {
namespace {

struct PackedHead {
  std::uint32_t number = 0, size = 0;
};

template <class Write>
void add_packed(std::string& bytes, std::uint32_t number, const Write& write) {
  const std::size_t start = bytes.size();
  bytes.resize(start + sizeof(PackedHead));
  write();
  const PackedHead head = {number,
                           static_cast<std::uint32_t>(bytes.size() - start - sizeof(PackedHead))};
  std::memcpy(&bytes[start], &head, sizeof head);
}

// A system can write any number there, and it must still round to one that fits.
wire::Steps steps_of(Vec3 position, double precision) {
  const auto steps = [&](double metres) {
    constexpr double far = 2e12;
    if (precision > 0) metres = std::isnan(metres) ? 0 : std::clamp(metres, -far, far);
    return wire::to_steps(metres, precision);
  };
  return {steps(position.x), steps(position.y), steps(position.z)};
}

constexpr auto index_of_row = [](const Roster::Row& row) { return row.entity.index(); };

}  // namespace

Packed Packed::take(std::string_view& all) {
  PackedHead head;
  std::memcpy(&head, all.data(), sizeof head);
  const std::string_view value = all.substr(sizeof head, head.size);
  all.remove_prefix(sizeof head + head.size);
  return {static_cast<std::uint16_t>(head.number), value};
}

bool Roster::shows(Entity entity, const Area& area) const {
  const auto row = std::ranges::lower_bound(rows, entity.index(), {}, index_of_row);
  return row != rows.end() && row->entity == entity && row->within(area);
}

RosterPtr RosterKeeper::update(const World& world, RealmId realm, const Replication& replication,
                               Hash loose_parts) {
  const detail::Store& store = world.entities().store();
  const Schema& schema = *store.schema;
  const std::uint32_t position = schema[*type_of<Position>()].id;
  const bool loose_changed = std::exchange(loose_parts_, loose_parts) != loose_parts;
  std::map<std::uint32_t, Source> earlier = std::exchange(sources_, {});
  bool changed = !roster_;

  for (const detail::Table& table : store.tables.in(realm.index)) {
    std::vector<const Definition*> shown;
    for (const Definition& each : schema.definitions()) {
      const bool held = table.archetype->column_of(each.id) != detail::Archetype::absent;
      if (each.id == position || !(held || each.role == Role::sparse)) continue;
      if (std::ranges::count(replication.hidden, each.name()) == 0) shown.push_back(&each);
    }
    for (const std::uint32_t number : table.chunks) {
      const detail::Chunk& chunk = store.tables.chunk(number);
      const auto page_of = [&](std::uint32_t id) {
        const std::uint16_t column = chunk.archetype->column_of(id);
        return column != detail::Archetype::absent ? chunk.columns[column] : Page<detail::Column>();
      };
      Source& source = sources_[number] = {chunk.ids, page_of(position)};
      for (const Definition* each : shown) source.others.push_back(page_of(each->id));

      const Source& old = earlier[number];
      const bool same =
          !loose_changed && old.ids.shares_with(source.ids) &&
          std::ranges::equal(old.others, source.others, &Page<detail::Column>::shares_with);
      source.packed = same
                          ? old.packed
                          : std::make_shared<PackedRows>(pack_rows(world.entities(), chunk, shown));
      changed = changed || !same || !old.positions.shares_with(source.positions);
    }
  }
  if (changed || earlier.size() != sources_.size()) {
    roster_ = std::make_shared<Roster>(list(Columns(world.realm(realm)), replication.precision));
  }
  return roster_;
}

RosterKeeper::PackedRows RosterKeeper::pack_rows(const Entities& entities,
                                                 const detail::Chunk& chunk,
                                                 const std::vector<const Definition*>& shown) {
  PackedRows rows;
  for (std::size_t row = 0; row < chunk.rows; ++row) {
    const Entity entity = chunk.ids->at[row];
    for (const Definition* each : shown) {
      const void* const value =
          each->role == Role::sparse
              ? entities.get(entity, *each->type)
              : chunk.columns[chunk.archetype->column_of(each->id)]->values.at(row);
      if (value == nullptr) continue;
      add_packed(rows.bytes, each->id, [&] { encode(*each->type, value, 1, rows.bytes); });
    }
    if (const std::string_view name = entities.name_of(entity); !name.empty()) {
      add_packed(rows.bytes, Packed::name, [&] { rows.bytes += name; });
    }
    rows.ends.push_back(rows.bytes.size());
  }
  return rows;
}

Roster RosterKeeper::list(const Columns& columns, double precision) const {
  Roster roster;
  roster.rows.reserve(roster_ ? roster_->rows.size() : 0);
  for (const auto& [number, source] : sources_) {
    const PackedRows& packed = *source.packed;
    roster.storage.push_back(source.packed);
    for (std::size_t at = 0, start = 0; at < packed.ends.size(); start = packed.ends[at++]) {
      Roster::Row& row = roster.rows.emplace_back();
      row.entity = source.ids->at[at];
      row.packed = std::string_view(packed.bytes).substr(start, packed.ends[at] - start);
      if (!source.positions) continue;
      const auto& position = *static_cast<const Position*>(source.positions->values.at(at));
      row.at = steps_of(position, precision);
      row.column = columns.under(position);
      row.placed = true;
    }
  }
  if (!std::ranges::is_sorted(roster.rows, {}, index_of_row)) {
    std::ranges::sort(roster.rows, {}, index_of_row);
  }
  return roster;
}

}  // namespace corrie::serve
