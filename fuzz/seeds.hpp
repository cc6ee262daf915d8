// What the fuzzers start from: the checkout's own files, shared/data, and one small world.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/text.hpp"
#include "corrie/world.hpp"

namespace corrie::fuzz {

using Seeds = std::vector<std::string>;

// The small files with one of these extensions.
Seeds files_of_kind(const Names& extensions);
// Those, and a layer of the yard as Corrie exports it.
Seeds files_and_export(const std::string& extension, const std::string& layer);

// yard.toml, a few ticks in. Its `do` holds every kind of command, and most are still to land.
const World& yard();
const Value& yard_scene();

// A file in a folder of this process's own, for the parsers that take a path.
std::filesystem::path scratch(const std::string& name, const std::string& bytes);

}  // namespace corrie::fuzz
