// What lies behind a Flavours. A catalogue never changes: an edit makes another, which shares each
// flavour, value and cache that the edit left as it was.
//
// A flavour's definition names the flavours that it refers to, and only its flattened parts hold
// ids. So to renumber flavours is to flatten them again.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "core/inside.hpp"
#include "core/page.hpp"
#include "corrie/flavours.hpp"
#include "flavour/parts.hpp"

namespace corrie::detail {

struct Flavour {
  std::string name;
  Value definition;  // as its author wrote it
  FlavourId base;
  Parts parts;
  Hash overrides = 0;  // of which fields it sets, since they decide what an edit of its base does

  void hash_into(Hasher& hasher) const;
};

// A flavour that has yet to be flattened.
struct Draft {
  std::string name;
  Value definition;
  Page<Flavour> former;    // if any: its values and caches are kept wherever they come out the same
  bool unchanged = false;  // it is `former` whole, unless its base has changed
};

struct Catalogue {
  struct Column {
    const Type* type = nullptr;
    std::vector<const void*> values;  // by the number of a flavour
  };

  std::vector<Page<Flavour>> flavours;  // by number, less one
  std::map<std::string, FlavourId, std::less<>> ids;
  std::vector<Column> columns;

  [[nodiscard]] const Flavour& operator[](FlavourId id) const;
  [[nodiscard]] Names names() const;
  // They borrow this catalogue, and know no entities.
  [[nodiscard]] Symbols symbols() const;
  void require_made_from(const Schema& schema) const;
  // One for each flavour, unchanged.
  [[nodiscard]] std::vector<Draft> drafts() const;
};

Flavours flatten(const Schema& schema, const std::vector<Draft>& drafts);

// What messages call a flavour: [flavours.crate].
std::string heading_of(std::string_view name);

}  // namespace corrie::detail

namespace corrie {

inline const detail::Catalogue& catalogue_of(const Flavours& flavours) {
  return detail::Inside::catalogue(flavours);
}

}  // namespace corrie
