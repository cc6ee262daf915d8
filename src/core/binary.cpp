#include "core/binary.hpp"

#include <cstdint>
#include <cstring>

#include "core/fields.hpp"
#include "corrie/error.hpp"

namespace corrie {
namespace {

using Kind = Type::Kind;

enum class Tag : std::uint8_t { null, no, yes, integer, real, text, array, table };

// Whether a value in memory is its binary form already.
bool is_packed(const Type& type) {
  if (type.kind == Kind::text || type.kind == Kind::list) return false;
  if (type.kind == Kind::array) return type.count > 0 && is_packed(*type.element);
  if (type.kind != Kind::record) return true;
  std::size_t end = 0;
  for (const Field& field : type.fields) {
    if (field.offset != end || !is_packed(*field.type)) return false;
    end += field.type->size;
  }
  return end == type.size;
}

void require(bool sound) {
  if (!sound) throw Error("the binary data is damaged or cut short");
}

template <class T>
void put(std::string& bytes, T plain) {
  bytes.append(reinterpret_cast<const char*>(&plain), sizeof plain);
}

void put_count(std::string& bytes, std::size_t count) {
  put(bytes, static_cast<std::uint32_t>(count));
}

void put_text(std::string& bytes, std::string_view text) {
  put_count(bytes, text.size());
  bytes += text;
}

std::string_view take(std::string_view& bytes, std::size_t count) {
  require(count <= bytes.size());
  const std::string_view taken = bytes.substr(0, count);
  bytes.remove_prefix(count);
  return taken;
}

template <class T>
T take(std::string_view& bytes) {
  T plain{};
  std::memcpy(&plain, take(bytes, sizeof plain).data(), sizeof plain);
  return plain;
}

// Every item takes a byte at least, so a damaged count cannot ask for much memory.
std::size_t take_count(std::string_view& bytes) {
  const auto count = take<std::uint32_t>(bytes);
  require(count <= bytes.size());
  return count;
}

std::string take_text(std::string_view& bytes) {
  return std::string(take(bytes, take_count(bytes)));
}

void encode_one(const Type& type, const void* value, std::string& bytes) {
  if (type.kind == Kind::text) {
    put_text(bytes, *static_cast<const std::string*>(value));
  } else if (type.element) {
    const Items items(type, value);
    if (type.kind == Kind::list) put_count(bytes, items.count);
    encode(*type.element, items.first, items.count, bytes);
  } else if (type.kind != Kind::record) {
    bytes.append(static_cast<const char*>(value), type.size);
  } else if (type.fields.empty()) {
    bytes += '\0';
  }
  for (const Field& field : type.fields) {
    encode_one(*field.type, offset_by(value, field.offset), bytes);
  }
}

void decode_one(const Type& type, void* value, std::string_view& bytes) {
  if (type.kind == Kind::text) {
    *static_cast<std::string*>(value) = take_text(bytes);
  } else if (type.kind == Kind::list) {
    const std::size_t count = take_count(bytes);
    decode(*type.element, reset_list(type, value, count), count, bytes);
  } else if (type.kind == Kind::array) {
    decode(*type.element, value, type.count, bytes);
  } else if (type.kind == Kind::boolean) {
    const auto flag = take<std::uint8_t>(bytes);
    require(flag <= 1);
    *static_cast<bool*>(value) = flag == 1;
  } else if (type.kind == Kind::entity) {
    *static_cast<Entity*>(value) = Entity(take<std::uint64_t>(bytes));
  } else if (type.kind != Kind::record) {
    std::memcpy(value, take(bytes, type.size).data(), type.size);
    require(type.kind != Kind::choice ||
            static_cast<std::size_t>(load_integer(type, value)) < type.choices.size());
  } else if (type.fields.empty()) {
    take(bytes, 1);
  }
  for (const Field& field : type.fields) {
    decode_one(*field.type, offset_by(value, field.offset), bytes);
  }
}

Value decode_nested(std::string_view& bytes, int depth) {
  constexpr int deepest = 256;
  require(depth < deepest);
  switch (take<Tag>(bytes)) {
    case Tag::null:
      return {};
    case Tag::no:
      return false;
    case Tag::yes:
      return true;
    case Tag::integer:
      return take<std::int64_t>(bytes);
    case Tag::real:
      return take<double>(bytes);
    case Tag::text:
      return take_text(bytes);
    case Tag::array: {
      Value::Array items;
      for (std::size_t left = take_count(bytes); left > 0; --left) {
        items.push_back(decode_nested(bytes, depth + 1));
      }
      return items;
    }
    case Tag::table: {
      Value::Table members;
      for (std::size_t left = take_count(bytes); left > 0; --left) {
        std::string key = take_text(bytes);
        members.push_back({std::move(key), decode_nested(bytes, depth + 1)});
      }
      return members;
    }
  }
  require(false);
  return {};
}

}  // namespace

void encode(const Type& type, const void* values, std::size_t count, std::string& bytes) {
  if (count > 0 && is_packed(type)) {
    bytes.append(static_cast<const char*>(values), count * type.size);
    return;
  }
  for (std::size_t at = 0; at < count; ++at) {
    encode_one(type, offset_by(values, at * type.size), bytes);
  }
}

void decode(const Type& type, void* values, std::size_t count, std::string_view& bytes) {
  for (std::size_t at = 0; at < count; ++at) {
    decode_one(type, offset_by(values, at * type.size), bytes);
  }
}

void encode(const Value& value, std::string& bytes) {
  if (const auto* flag = value.get_if<bool>()) {
    put(bytes, *flag ? Tag::yes : Tag::no);
  } else if (const auto* whole = value.get_if<std::int64_t>()) {
    put(bytes, Tag::integer);
    put(bytes, *whole);
  } else if (const auto* number = value.get_if<double>()) {
    put(bytes, Tag::real);
    put(bytes, *number);
  } else if (const auto* text = value.get_if<std::string>()) {
    put(bytes, Tag::text);
    put_text(bytes, *text);
  } else if (const auto* items = value.get_if<Value::Array>()) {
    put(bytes, Tag::array);
    put_count(bytes, items->size());
    for (const Value& item : *items) encode(item, bytes);
  } else if (const auto* members = value.get_if<Value::Table>()) {
    put(bytes, Tag::table);
    put_count(bytes, members->size());
    for (const Value::Member& member : *members) {
      put_text(bytes, member.key);
      encode(member.value, bytes);
    }
  } else {
    put(bytes, Tag::null);
  }
}

Value decode_value(std::string_view& bytes) {
  return decode_nested(bytes, 0);
}

void hash_into(Hasher& hasher, const Type& type, const void* values, std::size_t count) {
  if (is_packed(type)) {
    hasher.add_bytes(values, count * type.size);
    return;
  }
  std::string bytes;
  encode(type, values, count, bytes);
  hasher.add_all(bytes);
}

bool equal(const Type& type, const void* a, const void* b) {
  std::string first;
  std::string second;
  encode(type, a, 1, first);
  encode(type, b, 1, second);
  return first == second;
}

}  // namespace corrie
