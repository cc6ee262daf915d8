#include "columns.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "core/fields.hpp"
#include "core/inside.hpp"
#include "corrie/error.hpp"

namespace corrie::python {
namespace {

using Kind = Type::Kind;

// Calls visit(value, touch) for each row.
template <class Visit>
void for_each_value(const Query& query, const Type& type, detail::Use use, const Visit& visit) {
  const auto by_run = [&](const detail::Run& run) {
    const detail::Cell& cell = run.cells[0];
    for (std::size_t row = 0; row < run.count; ++row) {
      visit(static_cast<std::uint8_t*>(cell.first) + row * type.size,
            [&] { detail::touch(*cell.stamps, cell.row + row, run.now); });
    }
  };
  detail::Inside::walk(
      query, std::array{detail::Term{&type, use}},
      [](const void* body, const detail::Run& run) {
        (*static_cast<decltype(&by_run)>(body))(run);
      },
      &by_run);
}

std::string numpy_code(const Type& type) {
  if (type.kind == Kind::boolean) return "?";
  const bool is_signed = type.kind == Kind::signed_integer || type.kind == Kind::entity;
  return fmt::format("{}{}", type.kind == Kind::real ? 'f' : is_signed ? 'i' : 'u', type.size);
}

template <class T>
double unaligned(const std::uint8_t* bytes) {
  T number;
  std::memcpy(&number, bytes, sizeof number);
  return static_cast<double>(number);
}

double number_at(const Type& type, const std::uint8_t* bytes) {
  if (type.kind == Kind::real) {
    return type.size == sizeof(float) ? unaligned<float>(bytes) : unaligned<double>(bytes);
  }
  std::uint64_t bits = 0;
  std::memcpy(&bits, bytes, type.size);
  return type.kind == Kind::signed_integer ? static_cast<double>(load_integer(type, &bits))
                                           : static_cast<double>(bits);
}

Range allowed(const Type& type, Range range, const Flavours& flavours) {
  switch (type.kind) {
    case Kind::boolean:
      return {0, 1};
    case Kind::choice:
      return {0, static_cast<double>(type.choices.size() - 1)};
    case Kind::flavour:
      return {0, static_cast<double>(flavours.size())};
    case Kind::entity:
      return {0, 0x1p53 - 1};
    default:
      return range;
  }
}

std::string wording_of(Range range) {
  const Range any;
  if (range.max < any.max) return fmt::format("from {} to {}", range.min, range.max);
  return range.min > any.min ? fmt::format("at least {}", range.min) : "a finite number";
}

}  // namespace

PackedRow::PackedRow(const Type& type) : type_(&type) {
  format_ = add(type.name, type, 0, {});
}

Value PackedRow::add(const std::string& name, const Type& type, std::size_t offset, Range range) {
  if (type.kind == Kind::text || type.kind == Kind::list) return {};
  if (type.kind == Kind::array) {
    Value format;
    for (std::size_t item = 0; item < type.count; ++item) {
      format = add(name, *type.element, offset + item * type.element->size, range);
    }
    return format.is_null() ? format : Value::array({format, type.count});
  }
  if (type.kind != Kind::record) {
    numbers_.push_back({name, &type, offset, size_, range});
    size_ += type.size;
    return numpy_code(type);
  }
  Value::Table fields;
  for (const Field& field : type.fields) {
    const Range both = {std::max(range.min, field.range.min), std::min(range.max, field.range.max)};
    Value format = add(type.form == Form::single ? name : name + '.' + field.name, *field.type,
                       offset + field.offset, both);
    if (!format.is_null()) fields.push_back({field.name, std::move(format)});
  }
  if (fields.empty()) return {};
  const Value& first = fields.front().value;
  if (type.form == Form::single) return first;
  const bool alike =
      std::ranges::count(fields, first, &Value::Member::value) == std::ssize(type.fields);
  return type.form == Form::list && alike ? Value::array({first, fields.size()}) : Value(fields);
}

std::vector<std::uint8_t> PackedRow::gather(const Query& query) const {
  std::vector<std::uint8_t> rows(query.count() * size_);
  std::uint8_t* row = rows.data();
  for_each_value(query, *type_, detail::Use::read, [&](const std::uint8_t* value, const auto&) {
    for (const Number& each : numbers_) {
      std::memcpy(row + each.packed_offset, value + each.offset, each.type->size);
    }
    row += size_;
  });
  return rows;
}

void PackedRow::check(const Query& query, std::span<const std::uint8_t> rows,
                      const Flavours& flavours) const {
  if (rows.size() != query.count() * size_) {
    throw Error(fmt::format("the column {} has changed its size", quote(type_->name)));
  }
  const std::uint8_t* row = rows.data();
  for_each_value(query, *type_, detail::Use::read, [&](const std::uint8_t* value, const auto&) {
    for (const Number& each : numbers_) {
      const std::uint8_t* const given = row + each.packed_offset;
      const double number = number_at(*each.type, given);
      const Range range = allowed(*each.type, each.range, flavours);
      if (number >= range.min && number <= range.max) continue;
      if (std::memcmp(given, value + each.offset, each.type->size) == 0) continue;
      throw Error(fmt::format("{} must be {}, not {} as in row {}", quote(each.name),
                              wording_of(range), number,
                              static_cast<std::size_t>(row - rows.data()) / size_));
    }
    row += size_;
  });
}

void PackedRow::scatter(const Query& query, std::span<const std::uint8_t> rows) const {
  const std::uint8_t* row = rows.data();
  for_each_value(query, *type_, detail::Use::edit, [&](std::uint8_t* value, const auto& touch) {
    bool changed = false;
    for (const Number& each : numbers_) {
      const std::uint8_t* const given = row + each.packed_offset;
      changed = changed || std::memcmp(given, value + each.offset, each.type->size) != 0;
      std::memcpy(value + each.offset, given, each.type->size);
    }
    if (changed) touch();
    row += size_;
  });
}

}  // namespace corrie::python
