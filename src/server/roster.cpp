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
  const detail::Store& store = store_of(world.entities());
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
      const bool same_rows =
          !loose_changed && old.ids.shares_with(source.ids) && old.others.size() == shown.size();
      source.packed = pack_rows(world.entities(), source, same_rows ? &old : nullptr, shown);
      changed =
          changed || source.packed != old.packed || !old.positions.shares_with(source.positions);
    }
  }
  if (changed || earlier.size() != sources_.size()) {
    roster_ = std::make_shared<Roster>(list(Columns(world.realm(realm)), replication.precision));
  }
  return roster_;
}

std::shared_ptr<const RosterKeeper::PackedRows> RosterKeeper::pack_rows(
    const Entities& entities, const Source& source, const Source* old,
    const std::vector<const Definition*>& shown) {
  // A system that writes one row, or only might, makes a new page of the whole column.
  std::vector<std::uint8_t> stale(source.ids->at.size(), old == nullptr ? 1 : 0);
  for (std::size_t part = 0; old != nullptr && part < shown.size(); ++part) {
    if (old->others[part].shares_with(source.others[part])) continue;
    const AnyVector &before = old->others[part]->values, &now = source.others[part]->values;
    const Type& type = now.type();
    for (std::size_t row = 0; row < stale.size(); ++row) {
      if (!type.trivial || std::memcmp(before.at(row), now.at(row), type.size) != 0) stale[row] = 1;
    }
  }
  if (old != nullptr && std::ranges::count(stale, 1) == 0) return old->packed;

  const auto rows = std::make_shared<PackedRows>();
  std::string& bytes = rows->bytes;
  if (old != nullptr) bytes.reserve(old->packed->bytes.size());
  const auto pack = [&](std::size_t row) {
    const Entity entity = source.ids->at[row];
    for (std::size_t part = 0; part < shown.size(); ++part) {
      const Type& type = *shown[part]->type;
      const Page<detail::Column>& column = source.others[part];
      const void* const value = column ? column->values.at(row) : entities.get(entity, type);
      if (value != nullptr)
        add_packed(bytes, shown[part]->id, [&] { encode(type, value, 1, bytes); });
    }
    if (const std::string_view name = entities.name_of(entity); !name.empty()) {
      add_packed(bytes, Packed::name, [&] { bytes += name; });
    }
    const std::string_view whole = std::string_view(bytes).substr(rows->starts.back());
    return whole.empty() ? 0 : Hasher().add_all(whole).result();
  };
  for (std::size_t row = 0; row < stale.size(); ++row) {
    const bool kept = old != nullptr && stale[row] == 0;
    if (kept) bytes += (*old->packed)[row];
    rows->hashes.push_back(kept ? old->packed->hashes[row] : pack(row));
    rows->starts.push_back(bytes.size());
  }
  return rows;
}

Roster RosterKeeper::list(const Columns& columns, double precision) const {
  Roster roster;
  roster.rows.reserve(roster_ ? roster_->rows.size() : 0);
  for (const auto& [number, source] : sources_) {
    const PackedRows& packed = *source.packed;
    roster.storage.push_back(source.packed);
    for (std::size_t at = 0; at < packed.hashes.size(); ++at) {
      Roster::Row& row = roster.rows.emplace_back();
      row.entity = source.ids->at[at];
      row.packed = packed[at];
      row.hash = packed.hashes[at];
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
