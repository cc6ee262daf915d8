#include "core/layouts.hpp"

#include <algorithm>
#include <new>

#include "core/any_vector.hpp"
#include "core/maths.hpp"

namespace corrie {
namespace {

using Kind = Type::Kind;

// Calls visit(type, offset, initial value) for each part of an array or a record.
template <class Visit>
void for_each_part(const Type& type, Visit visit) {
  for (std::size_t at = 0; at < type.count; ++at) {
    visit(*type.element, at * type.element->size, nullptr);
  }
  for (const Field& field : type.fields) visit(*field.type, field.offset, field.initial.get());
}

Type aggregate(Kind kind) {
  return {
      .kind = kind,
      .construct =
          [](const Type& type, void* at) {
            for_each_part(type, [&](const Type& part, std::size_t offset, const void* initial) {
              if (initial != nullptr) {
                part.copy(part, offset_by(at, offset), initial);
              } else {
                part.construct(part, offset_by(at, offset));
              }
            });
          },
      .copy =
          [](const Type& type, void* to, const void* from) {
            for_each_part(type, [&](const Type& part, std::size_t offset, const void*) {
              part.copy(part, offset_by(to, offset), offset_by(from, offset));
            });
          },
      .relocate =
          [](const Type& type, void* to, void* from) {
            for_each_part(type, [&](const Type& part, std::size_t offset, const void*) {
              part.relocate(part, offset_by(to, offset), offset_by(from, offset));
            });
          },
      .destroy =
          [](const Type& type, void* at) {
            for_each_part(type, [&](const Type& part, std::size_t offset, const void*) {
              part.destroy(part, offset_by(at, offset));
            });
          },
  };
}

}  // namespace

Type array_type(const TypePtr& element, std::size_t count) {
  Type type = aggregate(Kind::array);
  type.size = element->size * count;
  type.alignment = element->alignment;
  type.trivial = element->trivial;
  type.element = element;
  type.count = count;
  return type;
}

Type list_type(const TypePtr& element) {
  return {
      .kind = Kind::list,
      .size = sizeof(AnyVector),
      .alignment = alignof(AnyVector),
      .trivial = false,
      .element = element,
      .construct = [](const Type& type, void* at) { new (at) AnyVector(type.element); },
      .copy = detail::copy<AnyVector>,
      .relocate = detail::relocate<AnyVector>,
      .destroy = detail::destroy<AnyVector>,
      .items =
          [](const void* list) {
            const auto& items = *static_cast<const AnyVector*>(list);
            return std::pair(items.at(0), items.size());
          },
      .resize = [](void* list, std::size_t count) { static_cast<AnyVector*>(list)->resize(count); },
  };
}

Type record_type(std::vector<Field> fields, Form form) {
  Type type = aggregate(Kind::record);
  const auto align = [](std::size_t offset, std::size_t to) { return divide_up(offset, to) * to; };
  std::size_t end = 0;
  for (Field& field : fields) {
    field.offset = align(end, field.type->alignment);
    end = field.offset + field.type->size;
    type.alignment = std::max(type.alignment, field.type->alignment);
    type.trivial = type.trivial && field.type->trivial;
  }
  type.size = std::max<std::size_t>(1, align(end, type.alignment));
  type.fields = std::move(fields);
  type.form = form;
  return type;
}

}  // namespace corrie
