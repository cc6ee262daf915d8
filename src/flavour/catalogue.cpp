#include "flavour/catalogue.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/binary.hpp"
#include "core/description.hpp"

namespace corrie::detail {
namespace {

class Flattening {
 public:
  Flattening(const Schema& schema, const std::vector<Draft>& drafts)
      : schema_(&schema), drafts_(&drafts), keys_(part_names(schema)) {
    keys_.insert(keys_.end(), {"base", "without"});
  }

  Flavours run() && {
    number();
    for (std::size_t index = 0; index < drafts_->size(); ++index) {
      const std::vector<std::size_t> line = unflattened_ancestry(index);
      for (auto at = line.rbegin(); at != line.rend(); ++at) flatten(*at);
    }
    lay_out_columns();
    return detail::Inside::make<Flavours>(std::move(made_));
  }

 private:
  static std::size_t index_of(FlavourId id) { return id.number - 1; }

  [[nodiscard]] Reader reader(std::size_t index) const {
    return {(*drafts_)[index].definition, heading_of((*drafts_)[index].name)};
  }

  void number() {
    for (const Draft& draft : *drafts_) {
      const SourcePlace& place = draft.definition.place();
      if (draft.name.empty()) fail_at(place, "a flavour needs a name");
      const FlavourId id = {static_cast<std::uint32_t>(made_->ids.size() + 1)};
      if (!made_->ids.emplace(draft.name, id).second) {
        fail_at(place, fmt::format("there is a flavour named {} already", quote(draft.name)));
      }
    }
    made_->flavours.resize(drafts_->size());
    visited_.resize(drafts_->size());
  }

  [[nodiscard]] FlavourId base_of(std::size_t index) const {
    if ((*drafts_)[index].unchanged) return (*drafts_)[index].former->base;
    const auto base = reader(index).find("base");
    return base ? symbols_.flavour(*base) : FlavourId();
  }

  // The flavour, its base and so on up, as far as the first that is flat already.
  std::vector<std::size_t> unflattened_ancestry(std::size_t index) {
    std::vector<std::size_t> line;
    while (!made_->flavours[index]) {
      line.push_back(index);
      if (visited_[index]) refuse_cycle(line);
      visited_[index] = true;
      const FlavourId base = base_of(index);
      if (!base) break;
      index = index_of(base);
    }
    return line;
  }

  [[noreturn]] void refuse_cycle(const std::vector<std::size_t>& line) const {
    std::vector<std::string> names;
    std::size_t blamed = line.back();
    for (auto at = std::ranges::find(line, line.back()); at != line.end(); ++at) {
      names.push_back(quote((*drafts_)[*at].name));
      if ((*drafts_)[blamed].unchanged) blamed = *at;
    }
    reader(blamed)["base"].fail(
        fmt::format("flavours form a cycle: {}", fmt::join(names, " has the base ")));
  }

  [[nodiscard]] bool is_kept(std::size_t index) const {
    return made_->flavours[index].shares_with((*drafts_)[index].former);
  }

  void flatten(std::size_t index) {
    const Draft& draft = (*drafts_)[index];
    const FlavourId base = base_of(index);
    if (draft.unchanged && (!base || is_kept(index_of(base)))) {
      made_->flavours[index] = draft.former;
      return;
    }
    const Reader table = reader(index);
    table.allow(keys_);
    Flavour flavour = {draft.name, draft.definition, base};
    if (base) {
      for (const Part& part : (*made_)[base].parts) {
        if (!part.implied) flavour.parts.put(part);
      }
    }
    const std::vector<Reader> dropped = drop_inherited(table, flavour);
    read_overrides(table, flavour);
    flavour.parts.complete(*schema_, draft.definition.place(), table.name());
    for (const Reader& name : dropped) {
      const Part* const part = flavour.parts.find((*schema_)[name.string()].id);
      if (part == nullptr || !part->implied) continue;
      name.fail(fmt::format("{} cannot be without {}, which another of its keys implies",
                            table.name(), quote(name.string())));
    }
    for (Part& part : flavour.parts) share_or_infer(part, draft, base);
    made_->flavours[index] = make_page<Flavour>(std::move(flavour));
  }

  std::vector<Reader> drop_inherited(const Reader& table, Flavour& flavour) const {
    const auto without = table.find("without");
    std::vector<Reader> names = without ? without->items() : std::vector<Reader>();
    const Names known = part_names(*schema_);
    for (const Reader& name : names) {
      const Definition& definition = (*schema_)[known[name.choice(known, "component")]];
      flavour.parts.erase(definition.id);
      flavour.overrides += definition.key;
    }
    return names;
  }

  // Their hashes are summed, so that the order of the keys does not count.
  void read_overrides(const Reader& table, Flavour& flavour) const {
    for (const Reader& given : table.members()) {
      const Definition* const definition = schema_->find(given.key());
      if (definition == nullptr || given.value().is_null()) continue;
      flavour.parts.read(*definition, given, symbols_);
      const void* const value = flavour.parts.find(definition->id)->value.get();
      std::string bytes;
      encode(given_fields(*definition->type, value, given.value()), bytes);
      flavour.overrides += Hasher().add(definition->key).add_all(bytes).result();
    }
  }

  void share_or_infer(Part& part, const Draft& draft, FlavourId base) const {
    for (const Flavour* other :
         {base ? &(*made_)[base] : nullptr, draft.former ? &*draft.former : nullptr}) {
      const Part* const like = other != nullptr ? other->parts.find(part.id) : nullptr;
      if (like == nullptr || !equal(*part.type, like->value.get(), part.value.get())) continue;
      const bool implied = part.implied;
      part = *like;
      part.implied = implied;
      return;
    }
    const Definition& definition = schema_->definitions()[part.id];
    if (!definition.infer) return;
    try {
      part.cache = definition.infer(part.value.get());
      part.cache_tag = definition.inferred;
    } catch (const Error& error) {
      const Value* const given = draft.definition.find(definition.name());
      fail_at((given != nullptr ? *given : draft.definition).place(),
              fmt::format("{} in {}: {}", quote(definition.name()), heading_of(draft.name),
                          error.what()));
    }
  }

  void lay_out_columns() {
    std::vector<Catalogue::Column>& columns = made_->columns;
    columns.resize(schema_->definitions().size());
    for (std::size_t index = 0; index < made_->flavours.size(); ++index) {
      for (const Part& part : made_->flavours[index]->parts) {
        columns[part.id].type = part.type.get();
        columns[part.id].values.resize(index + 2);
        columns[part.id].values.back() = part.value.get();
      }
    }
    std::erase_if(columns, [](const Catalogue::Column& column) { return column.type == nullptr; });
  }

  const Schema* schema_;
  const std::vector<Draft>* drafts_;
  Names keys_;
  std::shared_ptr<Catalogue> made_ = std::make_shared<Catalogue>();
  Symbols symbols_ = made_->symbols();
  std::vector<bool> visited_;
};

}  // namespace

// A sum over the parts, which is the same in any order of definition.
void Flavour::hash_into(Hasher& hasher) const {
  Hash values = 0;
  for (const Part& part : parts) {
    Hasher own;
    corrie::hash_into(own.add_all(part.type->name), *part.type, part.value.get());
    values += own.result();
  }
  hasher.add_all(name).add(base, overrides, values);
}

const Flavour& Catalogue::operator[](FlavourId id) const {
  if (!id || id.number > flavours.size()) {
    throw Error(fmt::format("there is no flavour number {}", id.number));
  }
  return *flavours[id.number - 1];
}

Names Catalogue::names() const {
  Names all;
  for (const auto& [name, id] : ids) all.emplace_back(name);
  return all;
}

Symbols Catalogue::symbols() const {
  return {
      .flavour =
          [this](const Reader& name) {
            const auto found = ids.find(name.string());
            if (found != ids.end()) return found->second;
            const Names known = names();
            return ids.find(known[name.choice(known, "flavour")])->second;
          },
      .flavour_name =
          [this](FlavourId id) {
            return id.number <= flavours.size() ? (*this)[id].name : std::string();
          },
  };
}

void Catalogue::require_made_from(const Schema& schema) const {
  for (const Page<Flavour>& flavour : flavours) {
    for (const Part& part : flavour->parts) {
      const Definition* const known = schema.find(part.type->name);
      if (known != nullptr && known->type == part.type && known->id == part.id) continue;
      throw Error(fmt::format("flavour {} was made from another schema, in which {} differs",
                              quote(flavour->name), quote(part.type->name)));
    }
  }
}

std::vector<Draft> Catalogue::drafts() const {
  std::vector<Draft> all;
  all.reserve(flavours.size() + 1);
  for (const Page<Flavour>& flavour : flavours) {
    all.push_back({flavour->name, flavour->definition, flavour, true});
  }
  return all;
}

Flavours flatten(const Schema& schema, const std::vector<Draft>& drafts) {
  return Flattening(schema, drafts).run();
}

std::string heading_of(std::string_view name) {
  return fmt::format("[flavours.{}]", is_identifier(name) ? std::string(name) : quote(name));
}

}  // namespace corrie::detail
