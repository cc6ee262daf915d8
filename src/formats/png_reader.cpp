// A PNG as a grid of greys. Samples are taken as stored: gamma is for display, and would bend the
// heights. A wholly transparent pixel is no-data.
#include <fmt/core.h>

#include <array>
#include <cstdio>

#include "formats/png_errors.hpp"
#include "formats/raster_reader.hpp"

namespace corrie {
namespace {

// libpng's own state, freed even when the reader's constructor throws.
struct Decoder {
  explicit Decoder(const std::filesystem::path& file) : input(std::fopen(file.c_str(), "rb")) {}
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  ~Decoder() {
    png_destroy_read_struct(&png, &info, nullptr);
    if (input != nullptr) std::fclose(input);
  }

  std::FILE* input;
  std::string error;
  png_structp png =
      png_create_read_struct(PNG_LIBPNG_VER_STRING, &error, keep_png_error, ignore_png_warning);
  png_infop info = png_create_info_struct(png);
};

class PngReader : public RasterReader {
 public:
  PngReader(const std::filesystem::path& path, RasterUse use)
      : RasterReader(path), decoder_(path), use_(use) {
    png_structp png = decoder_.png;
    png_infop info = decoder_.info;
    if (decoder_.input == nullptr || info == nullptr) fail("cannot be opened");
    attempt([&] {
      png_init_io(png, decoder_.input);
      png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);  // set_size says it better
      png_read_info(png, info);
    });
    set_size(png_get_image_width(png, info), png_get_image_height(png, info));
    bits_ = png_get_bit_depth(png, info);
    channels_ = png_get_channels(png, info);
    check_length();

    const int type = png_get_color_type(png, info);
    if (type == PNG_COLOR_TYPE_PALETTE) png_get_PLTE(png, info, &palette_, &palette_size_);
    png_get_tRNS(png, info, &palette_alpha_, &palette_alpha_size_, &clear_colour_);
    constexpr std::array kinds = {"grey", "grey with alpha", "colour", "colour with alpha"};
    header_.format = fmt::format("PNG, {}-bit {}", bits_,
                                 palette_ != nullptr ? "palette" : kinds[channels_ - 1]);
    header_.is_image = true;
    header_.white = palette_ != nullptr ? 255 : (1 << bits_) - 1;
  }

  void read(CellSink sink) override {
    png_structp png = decoder_.png;
    attempt([&] {
      png_set_packing(png);
      png_read_update_info(png, decoder_.info);
    });
    row_.resize(png_get_rowbytes(png, decoder_.info));
    if (png_get_interlace_type(png, decoder_.info) == PNG_INTERLACE_NONE) {
      read_rows(sink);
    } else {
      for (int pass = 0; pass < PNG_INTERLACE_ADAM7_PASSES; ++pass) read_pass(pass, sink);
    }
    attempt([&] { png_read_end(png, nullptr); });
    if (coloured_ && use_ == RasterUse::classes) {
      fail("land cover must be in greys or have a palette, not full colour");
    }
    if (coloured_) warn("it is in colour, not greys; its brightness is taken as height");
  }

 private:
  template <class Calls>
  void attempt(const Calls& calls) {
    if (png_succeeds(decoder_.png, calls)) return;
    if (std::feof(decoder_.input) != 0) fail("the file is truncated");
    fail(fmt::format("it is damaged, or not a PNG image ({})", decoder_.error));
  }

  void check_length() const {
    constexpr double best_deflate_ratio = 1032;
    const double bytes = 1.0 * header_.columns * header_.rows * channels_ * bits_ / 8;
    if (bytes > best_deflate_ratio * static_cast<double>(file_size())) {
      fail(fmt::format("the file is truncated: {} bytes cannot hold {} x {} pixels", file_size(),
                       header_.columns, header_.rows));
    }
  }

  void next_row() {
    attempt([&] { png_read_row(decoder_.png, row_.data(), nullptr); });
  }

  void read_rows(CellSink sink) {
    std::vector<double> cells(header_.columns);
    for (int row = 0; row < header_.rows; ++row) {
      next_row();
      for (int i = 0; i < header_.columns; ++i) cells[i] = pixel(i);
      sink(row, 0, cells);
    }
  }

  // Each pass of an interlaced image is a sparser image of its own.
  void read_pass(int pass, CellSink sink) {
    const int columns = PNG_PASS_COLS(header_.columns, pass);
    const int rows = columns > 0 ? PNG_PASS_ROWS(header_.rows, pass) : 0;
    for (int row = 0; row < rows; ++row) {
      next_row();
      for (int i = 0; i < columns; ++i) {
        const double cell = pixel(i);
        sink(PNG_ROW_FROM_PASS_ROW(row, pass), PNG_COL_FROM_PASS_COL(i, pass), {&cell, 1});
      }
    }
  }

  [[nodiscard]] int sample(int column, int channel) const {
    const std::size_t i = static_cast<std::size_t>(column) * channels_ + channel;
    return bits_ == 16 ? row_[2 * i] << 8 | row_[2 * i + 1] : row_[i];
  }

  double pixel(int column) {
    const int first = sample(column, 0);
    if (palette_ != nullptr) return palette_entry(first);
    if (channels_ % 2 == 0 && sample(column, channels_ - 1) == 0) return no_data;
    const png_color_16* clear = clear_colour_;
    if (channels_ < 3) return clear != nullptr && first == clear->gray ? no_data : first;
    const int green = sample(column, 1);
    const int blue = sample(column, 2);
    if (clear != nullptr && first == clear->red && green == clear->green && blue == clear->blue) {
      return no_data;
    }
    return brightness(first, green, blue);
  }

  double palette_entry(int index) {
    if (index >= palette_size_) fail(fmt::format("its palette has no colour number {}", index));
    if (index < palette_alpha_size_ && palette_alpha_[index] == 0) return no_data;
    if (use_ == RasterUse::classes) return index;
    return brightness(palette_[index].red, palette_[index].green, palette_[index].blue);
  }

  // The luma of Rec. 709, in integers so that a grey keeps its value.
  double brightness(int red, int green, int blue) {
    coloured_ = coloured_ || red != green || green != blue;
    return (2126 * red + 7152 * green + 722 * blue) / 10000.0;
  }

  Decoder decoder_;
  RasterUse use_;
  int bits_ = 0, channels_ = 0;
  png_colorp palette_ = nullptr;
  png_bytep palette_alpha_ = nullptr;
  int palette_size_ = 0, palette_alpha_size_ = 0;
  png_color_16p clear_colour_ = nullptr;
  std::vector<png_byte> row_;
  bool coloured_ = false;
};

}  // namespace

std::unique_ptr<RasterReader> open_png(const std::filesystem::path& file, RasterUse use) {
  return std::make_unique<PngReader>(file, use);
}

}  // namespace corrie
