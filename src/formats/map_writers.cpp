#include "formats/map_writers.hpp"

#include <fmt/format.h>
#include <xtiffio.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <iterator>
#include <limits>
#include <system_error>

#include "corrie/error.hpp"
#include "formats/coordinate_systems.hpp"
#include "formats/geo_keys.hpp"
#include "formats/output_file.hpp"
#include "formats/png_writer.hpp"
#include "formats/tiff_file.hpp"

namespace corrie {
namespace {

// The customary value, unless the ground really is that deep.
float no_data_for(const ColumnMap& map) {
  const bool deep = std::ranges::any_of(map.values, [](float value) { return value <= -9999; });
  return deep ? std::numeric_limits<float>::lowest() : -9999;
}

bool set_tags(const TiffFile& tiff, const ColumnMap& map, const Georeference& place, float blank) {
  TIFF* const out = tiff.handle();
  if (TIFFFindField(out, TIFFTAG_GDAL_NODATA, TIFF_ANY) == nullptr) {
    // libtiff keeps the name, and never writes to it.
    const TIFFFieldInfo field{TIFFTAG_GDAL_NODATA,
                              TIFF_VARIABLE,
                              TIFF_VARIABLE,
                              TIFF_ASCII,
                              FIELD_CUSTOM,
                              1,
                              0,
                              const_cast<char*>("GDALNoDataValue")};
    TIFFMergeFieldInfo(out, &field, 1);
  }
  const auto set = [&](std::uint32_t tag, auto... values) {
    return TIFFSetField(out, tag, values...) != 0;
  };
  const std::array<double, 3> steps = {place.step_x, place.step_y, 0};
  const std::array<double, 6> tie = {0, 0, 0, place.west, place.north, 0};
  return set(TIFFTAG_IMAGEWIDTH, map.columns) && set(TIFFTAG_IMAGELENGTH, map.rows) &&
         set(TIFFTAG_BITSPERSAMPLE, 32) && set(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP) &&
         set(TIFFTAG_SAMPLESPERPIXEL, 1) && set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG) &&
         set(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK) &&
         set(TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE) &&
         set(TIFFTAG_ROWSPERSTRIP, std::clamp((1 << 16) / map.columns, 1, map.rows)) &&
         set(TIFFTAG_GDAL_NODATA, fmt::format("{}", double{blank}).c_str()) &&
         set(TIFFTAG_GEOPIXELSCALE, 3, steps.data()) && set(TIFFTAG_GEOTIEPOINTS, 6, tie.data()) &&
         write_geo_keys(tiff, place.system);
}

}  // namespace

void write_geotiff(const ColumnMap& map, const Georeference& place,
                   const std::filesystem::path& file) {
  OutputFile output(file);
  {
    const TiffFile tiff(output.descriptor(), file);
    const auto check = [&](bool done) {
      if (done) return;
      const bool no_room = errno == ENOSPC || errno == EDQUOT || errno == EFBIG;
      throw Error(fmt::format("{}: cannot be written: {}", file.string(),
                              no_room ? std::generic_category().message(errno) : tiff.error()));
    };
    const float blank = no_data_for(map);
    check(tiff.handle() != nullptr && set_tags(tiff, map, place, blank));
    std::vector<float> line(map.columns);
    for (int row = 0; row < map.rows; ++row) {
      for (int x = 0; x < map.columns; ++x) {
        line[x] = std::isnan(map.at(x, row)) ? blank : map.at(x, row);
      }
      check(TIFFWriteScanline(tiff.handle(), line.data(), row, 0) > 0);
    }
    check(TIFFFlush(tiff.handle()) != 0);
  }
  output.commit();
}

void write_ascii_grid(const ColumnMap& map, const Georeference& place,
                      const std::filesystem::path& file) {
  OutputFile output(file);
  const float blank = no_data_for(map);
  const bool square = std::abs(place.step_x / place.step_y - 1) < 1e-9;
  output.write(fmt::format("ncols {}\nnrows {}\nxllcorner {}\nyllcorner {}\n{}\nNODATA_value {}\n",
                           map.columns, map.rows, place.west, place.north - place.step_y * map.rows,
                           square ? fmt::format("cellsize {}", place.step_x)
                                  : fmt::format("dx {}\ndy {}", place.step_x, place.step_y),
                           blank));
  std::string line;
  for (int row = 0; row < map.rows; ++row) {
    line.clear();
    for (int x = 0; x < map.columns; ++x) {
      const float value = map.at(x, row);
      fmt::format_to(std::back_inserter(line), "{} ", std::isnan(value) ? blank : value);
    }
    line.back() = '\n';
    output.write(line);
  }
  const auto beside = std::filesystem::path(file).replace_extension(".prj");
  if (const std::string prj = prj_of(place.system); !prj.empty()) {
    write_text_file(beside, prj);
  } else if (std::error_code ignored; std::filesystem::exists(file, ignored)) {
    std::filesystem::remove(beside, ignored);  // it told where the grid that this replaces lay
  }
  output.commit();
}

std::string write_grey_png(const ColumnMap& map, bool from_zero, std::string_view unit,
                           const std::filesystem::path& file) {
  constexpr double brightest = 65535;
  double black = from_zero ? 0 : std::numeric_limits<double>::max();
  double white = std::numeric_limits<double>::lowest();
  bool any_outside = false;
  for (const double value : map.values) {
    any_outside = any_outside || std::isnan(value);
    black = std::fmin(black, value);
    white = std::fmax(white, value);
  }
  if (!(white > black)) white = black + 1;
  if (any_outside) black -= (white - black) / (brightest - 1);  // which leaves black itself unused

  std::string range =
      fmt::format("black is {:.9g} {} and white is {:.9g} {}", black, unit, white, unit);
  const PngLayout layout{map.columns, map.rows, PngLayout::Pixel::grey_16, any_outside, range};
  write_png(file, layout, [&](int row, std::span<std::uint8_t> bytes) {
    for (int x = 0; x < map.columns; ++x) {
      const double share = (map.at(x, row) - black) / (white - black);
      const long grey = std::isnan(share) ? 0 : std::lround(share * brightest);
      bytes[2 * x] = static_cast<std::uint8_t>(grey >> 8);
      bytes[2 * x + 1] = static_cast<std::uint8_t>(grey);
    }
  });
  return range;
}

}  // namespace corrie
