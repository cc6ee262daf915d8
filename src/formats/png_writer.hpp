#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>

#include "core/function_ref.hpp"

namespace corrie {

struct PngLayout {
  enum class Pixel { rgb_8, grey_16 };  // the high byte first

  int columns = 0, rows = 0;
  Pixel pixel = Pixel::rgb_8;
  bool black_is_clear = false;
  std::string comment;  // ASCII
};

// Asks for the bytes of each row in turn, from the top.
void write_png(const std::filesystem::path& file, const PngLayout& layout,
               FunctionRef<void(int row, std::span<std::uint8_t> bytes)> fill_row);

}  // namespace corrie
