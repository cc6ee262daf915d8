// An SRTM tile: one degree square of big-endian 16-bit metres, with no header. The size of the file
// gives the grid, and its name the position of the south-west sample.
#include <fmt/core.h>

#include <array>
#include <fstream>

#include "formats/coordinate_systems.hpp"
#include "formats/raster_reader.hpp"
#include "formats/strings.hpp"

namespace corrie {
namespace {

struct Corner {
  int latitude, longitude;
};

// Finds "N42E001" or the like anywhere in a name.
std::optional<Corner> find_corner(const std::string& name) {
  const auto digits = [&](std::size_t first, std::size_t count) {
    return name.find_first_not_of("0123456789", first) >= first + count;
  };
  for (std::size_t i = 0; i + 7 <= name.size(); ++i) {
    if ((name[i] != 'n' && name[i] != 's') || !digits(i + 1, 2)) continue;
    if ((name[i + 3] != 'e' && name[i + 3] != 'w') || !digits(i + 4, 3)) continue;
    return Corner{std::stoi(name.substr(i + 1, 2)) * (name[i] == 's' ? -1 : 1),
                  std::stoi(name.substr(i + 4, 3)) * (name[i + 3] == 'w' ? -1 : 1)};
  }
  return std::nullopt;
}

class SrtmReader : public RasterReader {
 public:
  explicit SrtmReader(const std::filesystem::path& path) : RasterReader(path) {
    header_.format = "SRTM tile, 16-bit integers";
    header_.declares_no_data = true;
    find_size();
    const auto corner = find_corner(lower_case(path.filename().string()));
    if (!corner) {
      header_.cell_size_problem =
          "an SRTM tile takes its position from its name, which should be like N42E001.hgt";
      return;
    }
    // Samples lie on the tile's edges, so the cells round them reach half a step beyond.
    Georeference place{.step_x = 1.0 / (header_.columns - 1), .step_y = 1.0 / (header_.rows - 1)};
    place.west = corner->longitude - place.step_x / 2;
    place.north = corner->latitude + 1 + place.step_y / 2;
    set_georeference(place,
                     CoordinateSystem{.kind = CoordinateSystem::Kind::degrees, .epsg = epsg_wgs84});
  }

  void read(CellSink sink) override {
    constexpr std::int16_t void_sample = -32768;
    std::ifstream input(file(), std::ios::binary);
    std::vector<double> cells(header_.columns);
    std::string bytes(2 * cells.size(), 0);
    for (int row = 0; row < header_.rows; ++row) {
      if (!input.read(bytes.data(), std::ssize(bytes))) {
        fail(fmt::format("row {} cannot be read", row));
      }
      for (std::size_t i = 0; i < cells.size(); ++i) {
        const auto sample = static_cast<std::int16_t>(static_cast<std::uint8_t>(bytes[2 * i]) << 8 |
                                                      static_cast<std::uint8_t>(bytes[2 * i + 1]));
        cells[i] = sample == void_sample ? no_data : sample;
      }
      sink(row, 0, cells);
    }
  }

 private:
  void find_size() {
    constexpr std::array<std::array<std::int64_t, 2>, 3> grids = {
        {{1201, 1201}, {3601, 3601}, {1801, 3601}}};
    const auto bytes = static_cast<std::int64_t>(file_size());
    for (const auto [columns, rows] : grids) {
      if (bytes == 2 * columns * rows) return set_size(columns, rows);
    }
    fail(fmt::format(
        "it is truncated, or not an SRTM tile: it has {} bytes, where 1201 x 1201 samples take "
        "2884802 and 3601 x 3601 take 25934402",
        bytes));
  }
};

}  // namespace

std::unique_ptr<RasterReader> open_srtm_tile(const std::filesystem::path& file) {
  return std::make_unique<SrtmReader>(file);
}

}  // namespace corrie
