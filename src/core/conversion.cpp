// Carries a stored value over to its type as that is now.
#include <algorithm>

#include "core/description.hpp"
#include "core/fields.hpp"

namespace corrie {

void convert(const Type& from_type, const void* from, const Type& to_type, void* to) {
  if (from_type.kind == Type::Kind::record && to_type.kind == Type::Kind::record) {
    for (const Field& field : to_type.fields) {
      const auto old = std::ranges::find(from_type.fields, field.name, &Field::name);
      if (old == from_type.fields.end()) continue;
      convert(*old->type, offset_by(from, old->offset), *field.type, offset_by(to, field.offset));
    }
  } else if (from_type.element && to_type.element) {
    const Items items(from_type, from);
    const bool fixed = to_type.kind == Type::Kind::array;
    void* const first = fixed ? to : reset_list(to_type, to, items.count);
    const Type& element = *to_type.element;
    for (std::size_t at = 0; at < items.count && (!fixed || at < to_type.count); ++at) {
      convert(*from_type.element, items[at], element, offset_by(first, at * element.size));
    }
  } else if (from_type.kind == to_type.kind && from_type.size == to_type.size &&
             to_type.kind != Type::Kind::choice) {
    assign(to_type, to, from);
  } else if (from_type.kind == to_type.kind || (is_number(from_type) && is_number(to_type))) {
    // What does not fit is refused, rather than cut down without a word.
    const Value value = to_value(from_type, from);
    read_fields(to_type, to, Reader(value, "a stored value"));
  }
}

}  // namespace corrie
