// What a world and a system's tick both answer. Reading needs no GIL, and to_python() does.
#pragma once

#include <variant>

#include "corrie/realm_view.hpp"
#include "values.hpp"

namespace corrie::python {

using LayerRead = std::variant<VoxelArray<std::int32_t>, VoxelArray<float>, ColumnMap>;

// {"name", "box"}
LayerRead read_named_layer(const RealmView& realm, const Value& request);
nb::object to_python(LayerRead read);

// {"origin", "direction", "distance", "ignore"}; null if it meets nothing.
Value cast_named_ray(const RealmView& realm, const Value& request);

// Of the rows that have all of some components and none of some others.
Query narrowed(Query query, const Schema& schema, const std::vector<std::string>& with,
               const std::vector<std::string>& without);

struct ColumnsRead {
  std::vector<Entity> ids;
  std::vector<std::pair<Value, std::vector<std::uint8_t>>> columns;  // see PackedRow
};
ColumnsRead read_columns(const Query& query, const Schema& schema,
                         const std::vector<std::string>& names);
nb::object to_python(ColumnsRead read);

}  // namespace corrie::python
