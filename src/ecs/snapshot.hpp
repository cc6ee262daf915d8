// Entities as bytes: an index, and pages that are named by their hashes. A page that has not been
// written since it was last kept has the same name, and need not be encoded again.
//
// The index describes every component. One that has gained, lost or reordered fields loads by their
// names, and one that the schema lacks is defined from its description.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "core/function_ref.hpp"
#include "core/hash.hpp"
#include "corrie/entities.hpp"

namespace corrie {

// Is given each page's name, perhaps more than once, and a function that makes its bytes.
using KeepPage = FunctionRef<void(Hash name, FunctionRef<std::string()> bytes)>;
using FetchPage = FunctionRef<std::string(Hash name)>;

// Returns the index.
std::string save_entities(const Entities& entities, KeepPage keep);

// Throws an Error if the index or a page is damaged.
Entities load_entities(std::string_view index, FetchPage fetch, const Schema& schema = {},
                       int threads = 1);

// The components as the index describes them, whatever they have become since.
using StoredTypes = std::map<std::string, TypePtr, std::less<>>;
StoredTypes stored_types(std::string_view index);

}  // namespace corrie
