#include "formats/raster_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>

#include "corrie/error.hpp"
#include "formats/strings.hpp"

namespace corrie {
namespace {

using namespace std::string_view_literals;

struct Signature {
  std::string_view start, kind, extension;
};

constexpr std::array<Signature, 14> signatures = {{
    {"\x89png", "a PNG image", ".png"},
    {"ii*\0"sv, "a TIFF file", ".tif"},
    {"mm\0*"sv, "a TIFF file", ".tif"},
    {"ii+\0"sv, "a TIFF file", ".tif"},
    {"mm\0+"sv, "a TIFF file", ".tif"},
    {"ncols", "an ASCII grid", ".asc"},
    {"\xff\xd8\xff", "a JPEG image", ""},
    {"pk\x03\x04", "a zip archive", ""},
    {"\x1f\x8b\x08", "a gzip archive", ""},
    {"<!doctype html", "a web page", ""},
    {"<html", "a web page", ""},
    {"<?xml", "an XML document", ""},
    {"version https://git-lfs", "a Git LFS pointer", ""},
    {"%pdf", "a PDF document", ""},
}};

// Throws if the file's first bytes show it to be something that its name does not say.
void explain_mislabelling(const std::filesystem::path& file) {
  std::string start(32, ' ');
  std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
  start = lower_case(start);
  const std::string extension = extension_of(file);
  for (const Signature& signature : signatures) {
    if (!start.starts_with(signature.start)) continue;
    if (signature.extension.empty()) {
      throw Error(fmt::format("{}: this is {}, not terrain", file.string(), signature.kind));
    }
    if (extension.starts_with(signature.extension)) return;
    throw Error(fmt::format("{}: this is {}; rename it to end in {}", file.string(), signature.kind,
                            signature.extension));
  }
}

void check_readable(const std::filesystem::path& file) {
  const auto refuse = [&](std::string_view cause) {
    throw Error(fmt::format("{}: {}", file.string(), cause));
  };
  std::error_code problem;
  const auto status = std::filesystem::status(file, problem);
  if (problem) refuse("cannot be read: " + problem.message());
  if (std::filesystem::is_directory(status)) refuse("this is a folder, not a file");
  if (!std::filesystem::is_regular_file(status)) refuse("this is not an ordinary file");
  if (!std::ifstream(file)) refuse("cannot be read: Permission denied");
  if (std::filesystem::file_size(file) == 0) refuse("the file is empty");
}

bool lies_on_the_globe(const Georeference& place, int columns, int rows) {
  const double slack = std::max(place.step_x, place.step_y);
  return place.west >= -360 - slack && place.west + place.step_x * columns <= 360 + slack &&
         place.north <= 90 + slack && place.north - place.step_y * rows >= -90 - slack;
}

// No survey in metres has cells so small, unless it is of a laboratory's table, from (0, 0).
bool looks_like_degrees(const Georeference& place, int columns, int rows) {
  const bool at_origin = place.west == 0 && std::abs(place.north - place.step_y * rows) < 1e-9;
  return lies_on_the_globe(place, columns, rows) && place.step_y < (at_origin ? 0.001 : 0.1);
}

}  // namespace

std::string RasterReader::message(std::string_view text) const {
  return fmt::format("{}: {}", file_.string(), text);
}

void RasterReader::fail(std::string_view cause) const {
  throw Error(message(cause));
}

void RasterReader::set_size(std::int64_t columns, std::int64_t rows) {
  if (columns < 1 || rows < 1) fail(fmt::format("a grid of {} x {} has no cells", columns, rows));
  if (columns > max_raster_side || rows > max_raster_side || columns * rows > max_raster_cells) {
    fail(fmt::format(
        "{} x {} cells is too large: the limits are {} cells, and {} on a side. Cut or shrink it "
        "first, for example with gdal_translate",
        columns, rows, readable(max_raster_cells), readable(max_raster_side)));
  }
  header_.columns = static_cast<int>(columns);
  header_.rows = static_cast<int>(rows);
}

void RasterReader::set_georeference(Georeference place, std::optional<CoordinateSystem> system) {
  if (!(place.step_x > 0 && place.step_y > 0) || !std::isfinite(place.step_x + place.step_y)) {
    fail(fmt::format("its cell size, {} x {}, is not a positive number", place.step_x,
                     place.step_y));
  }
  if (!std::isfinite(place.west + place.north)) fail("its corner's position is not a number");

  if (system) {
    place.system = std::move(*system);
  } else if (looks_like_degrees(place, header_.columns, header_.rows)) {
    place.system.kind = CoordinateSystem::Kind::degrees;
    const auto [x, z] = place.ground_cell_size(header_.rows);
    header_.cell_size_guess = message(fmt::format(
        "it names no unit; guessed that its cell size of {:.6g} is in degrees, or {:.4g} x {:.4g} "
        "m on the ground. Set terrain.cell_size to override",
        place.step_x, x, z));
  }

  const CoordinateSystem& found = place.system;
  if (!(found.metres_per_unit > 0) || !std::isfinite(found.metres_per_unit)) {
    header_.cell_size_problem = fmt::format("its horizontal unit ({}) is unknown", found.unit);
  } else if (found.kind == CoordinateSystem::Kind::degrees &&
             !lies_on_the_globe(place, header_.columns, header_.rows)) {
    header_.cell_size_problem = fmt::format(
        "it claims to be in degrees, but with its corner at ({}, {}) it leaves the globe",
        place.west, place.north);
  } else if (found.metres_per_height == 0 && std::abs(found.metres_per_unit - 0.3048) < 1e-4) {
    place.system.metres_per_height = found.metres_per_unit;
    header_.height_guess = message(
        "its cells are in feet, and it names no unit of height; guessed feet. If they are "
        "metres, set terrain.vertical_scale = 3.28084");
  }
  if (header_.metres_per_height == 0) header_.metres_per_height = found.metres_per_height;
  header_.georeference = std::move(place);
}

std::unique_ptr<RasterReader> open_raster(const std::filesystem::path& file, RasterUse use) {
  check_readable(file);
  const std::string extension = extension_of(file);
  try {
    if (extension == ".tif" || extension == ".tiff") return open_geotiff(file);
    if (extension == ".png") return open_png(file, use);
    if (extension == ".asc") return open_ascii_grid(file);
    if (extension == ".hgt") return open_srtm_tile(file);
    throw Error(fmt::format("{}: terrain is read from .tif, .png, .asc and .hgt", file.string()));
  } catch (const Error&) {
    explain_mislabelling(file);
    throw;
  }
}

}  // namespace corrie
