// Files of voxels, and the keys by which a scene names one.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/reader.hpp"
#include "corrie/model.hpp"

namespace corrie {

struct ImportedModel {
  Model model;
  std::string format;
  std::vector<std::string> warnings;
};

// By its extension.
bool is_model_file(const std::filesystem::path& file);
ImportedModel import_model(const std::filesystem::path& file, const ModelOptions& options = {});

// From the keys "volume" and "fog" of a table.
ModelOptions read_model_options(const Reader& table);

}  // namespace corrie
