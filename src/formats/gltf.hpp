// glTF 2.0 models. One is first packed, with the files that it names, into a value that a world can
// keep, and is read from that.
#pragma once

#include <filesystem>

#include "corrie/value.hpp"
#include "mesh/model.hpp"

namespace corrie {

class World;

bool is_gltf(const std::filesystem::path& file);

struct PackedModel {
  Value files;
  mesh::Model model;
  std::vector<std::string> warnings;
};

// Both throw Error, naming the file and the part of it that is wrong.
PackedModel pack_model(const std::filesystem::path& file);
mesh::Model unpack_model(const Value& files, const std::string& name);

// Packed files go in a world's notes, by name. The second is null if there is none of that name.
void keep_models(World& world, Value::Table models);
const Value* packed_model_in(const Value& notes, std::string_view name);

}  // namespace corrie
