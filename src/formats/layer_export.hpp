// A world's layers as files that other programs read. A file appears whole or not at all.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "corrie/layers.hpp"
#include "formats/georeference.hpp"

namespace corrie {

class World;

struct LayerExport {
  std::string layer;
  std::filesystem::path file;
  std::vector<Layer> more;  // that share its .vdb
};

// Reads "LAYER=FILE". It throws unless the layer exists and goes to that kind of file, so a caller
// can check a request before a long run. See also check_writable, in output_file.hpp.
LayerExport parse_layer_export(std::string_view request);
// The same for several, of which those that name one .vdb become one.
std::vector<LayerExport> parse_layer_exports(const std::vector<std::string>& requests);

// A world without a georeference is placed at the origin, in metres. Returns a line for the user
// where the file cannot speak for itself (the range of a PNG's greys), and otherwise nothing.
std::string export_layer(const World& world, const LayerExport& request,
                         const std::optional<Georeference>& georeference,
                         std::string_view realm_name = "main");

}  // namespace corrie
