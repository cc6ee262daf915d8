#include "formats/model_file.hpp"

#include <fmt/core.h>

#include "formats/input_file.hpp"
#include "formats/strings.hpp"
#include "formats/vdb_format.hpp"
#include "formats/vox_format.hpp"
#include "voxel/models.hpp"

namespace corrie {
namespace {

constexpr std::size_t max_vox_bytes = 256 << 20;

}  // namespace

bool is_model_file(const std::filesystem::path& file) {
  return extension_of(file) == ".vox" || extension_of(file) == ".vdb";
}

ImportedModel import_model(const std::filesystem::path& file, const ModelOptions& options) {
  const std::string start = read_start(file, 4);
  const bool is_vdb = start == " BDV";
  const std::string bytes = start == "VOX " ? read_bytes(file, max_vox_bytes) : "";
  try {
    if (!is_vdb && bytes.empty()) {
      throw Error(start.empty() ? "is empty" : "is neither a MagicaVoxel file nor an OpenVDB one");
    }
    ImportedModel imported =
        is_vdb ? read_vdb(file, options) : ImportedModel{read_vox(bytes), "MagicaVoxel"};
    check_model(imported.model);
    for (std::string& warning : imported.warnings)
      warning = fmt::format("{}: {}", file.string(), warning);
    return imported;
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", file.string(), error.what()));
  }
}

Model read_model(const std::filesystem::path& file, const ModelOptions& options) {
  return import_model(file, options).model;
}

ModelOptions read_model_options(const Reader& table) {
  ModelOptions options;
  if (const auto key = table.find("volume")) options.volume = key->string();
  if (const auto key = table.find("fog")) options.solid_fog = key->choice({"vapour", "solid"}) == 1;
  return options;
}

}  // namespace corrie
