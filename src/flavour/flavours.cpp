#include "corrie/flavours.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/binary.hpp"
#include "flavour/catalogue.hpp"

namespace corrie {
namespace {

constexpr std::string_view binary_signature = "corrie flavours 1\n";

}  // namespace

Flavours::Flavours() : catalogue_(std::make_shared<const detail::Catalogue>()) {}

Flavours::Flavours(std::shared_ptr<const detail::Catalogue> catalogue)
    : catalogue_(std::move(catalogue)) {}

Flavours::Flavours(const Schema& schema, const Value& table) {
  std::vector<detail::Draft> drafts;
  if (!table.is_null()) {
    for (const Reader& entry : Reader(table, "[flavours]").members()) {
      drafts.push_back({entry.key(), entry.value()});
    }
  }
  *this = flatten(schema, drafts);
}

Value Flavours::to_value() const {
  Value::Table table;
  for (const auto& flavour : catalogue_->flavours) {
    table.push_back({flavour->name, flavour->definition});
  }
  return table;
}

// The signature, a checksum of the rest, and the table.
std::string Flavours::to_binary() const {
  std::string table;
  encode(to_value(), table);
  std::string bytes(binary_signature);
  const Hash checksum = Hasher().add_all(table).result();
  encode(*type_of<Hash>(), &checksum, 1, bytes);
  return bytes + table;
}

Flavours Flavours::from_binary(const Schema& schema, std::string_view bytes) {
  if (!bytes.starts_with(binary_signature)) throw Error("the binary data does not hold flavours");
  bytes.remove_prefix(binary_signature.size());
  Hash checksum = 0;
  decode(*type_of<Hash>(), &checksum, 1, bytes);
  if (checksum != Hasher().add_all(bytes).result()) {
    throw Error("the binary data is damaged or cut short");
  }
  return {schema, decode_value(bytes)};
}

std::size_t Flavours::size() const {
  return catalogue_->flavours.size();
}

FlavourId Flavours::find(std::string_view name) const {
  const auto found = catalogue_->ids.find(name);
  return found == catalogue_->ids.end() ? FlavourId() : found->second;
}

FlavourId Flavours::operator[](std::string_view name) const {
  if (const FlavourId found = find(name)) return found;
  throw Error(
      fmt::format("unknown flavour {}{}", quote(name), suggestion(name, catalogue_->names())));
}

const std::string& Flavours::name(FlavourId flavour) const {
  return (*catalogue_)[flavour].name;
}

FlavourId Flavours::base(FlavourId flavour) const {
  return (*catalogue_)[flavour].base;
}

const Value& Flavours::definition(FlavourId flavour) const {
  return (*catalogue_)[flavour].definition;
}

Value Flavours::flattened(FlavourId flavour) const {
  const Symbols symbols = catalogue_->symbols();
  Value::Table table;
  for (const Part& part : (*catalogue_)[flavour].parts) {
    table.push_back({part.type->name, corrie::to_value(*part.type, part.value.get(), symbols)});
  }
  return table;
}

std::span<const void* const> Flavours::column(const Type& type) const {
  const auto& columns = catalogue_->columns;
  const auto found = std::ranges::find(columns, &type, &detail::Catalogue::Column::type);
  if (found != columns.end()) return found->values;
  if (std::ranges::any_of(columns,
                          [&](const auto& other) { return other.type->name == type.name; })) {
    throw Error(fmt::format("{} is defined as another type than this", quote(type.name)));
  }
  return {};
}

const void* Flavours::inferred(FlavourId flavour, const Type& type, const void* tag) const {
  if (!flavour) return nullptr;
  for (const Part& part : (*catalogue_)[flavour].parts) {
    if (part.type.get() != &type) continue;
    if (part.cache_tag == tag) return part.cache.get();
    throw Error(fmt::format("the schema infers no such cache from {}", quote(type.name)));
  }
  return nullptr;
}

std::uint64_t Flavours::hash() const {
  Hasher hasher;
  for (const auto& flavour : catalogue_->flavours) hasher.add(flavour.hash());
  return hasher.result();
}

}  // namespace corrie
