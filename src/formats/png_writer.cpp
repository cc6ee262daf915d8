#include "formats/png_writer.hpp"

#include <fmt/core.h>

#include <vector>

#include "corrie/error.hpp"
#include "formats/output_file.hpp"
#include "formats/png_errors.hpp"

namespace corrie {
namespace {

// An exception must not pass through libpng, so its output waits here until it has returned.
struct Encoder {
  Encoder() = default;
  Encoder(const Encoder&) = delete;
  Encoder& operator=(const Encoder&) = delete;
  ~Encoder() { png_destroy_write_struct(&png, &info); }

  static void keep(png_structp png, png_bytep bytes, std::size_t count) {
    static_cast<std::string*>(png_get_io_ptr(png))->append(bytes, bytes + count);
  }

  std::string error = "out of memory", output;
  png_structp png =
      png_create_write_struct(PNG_LIBPNG_VER_STRING, &error, keep_png_error, ignore_png_warning);
  png_infop info = png_create_info_struct(png);
};

}  // namespace

void write_png(const std::filesystem::path& file, const PngLayout& layout,
               FunctionRef<void(int, std::span<std::uint8_t>)> fill_row) {
  OutputFile output(file);
  Encoder encoder;
  const auto encode = [&](const auto& calls) {
    if (encoder.info == nullptr || !png_succeeds(encoder.png, calls)) {
      throw Error(fmt::format("{}: cannot be written: {}", file.string(), encoder.error));
    }
    output.write(encoder.output);
    encoder.output.clear();
  };

  const bool grey = layout.pixel == PngLayout::Pixel::grey_16;
  std::string key = "Comment";
  std::string comment = layout.comment;
  encode([&] {
    png_set_write_fn(encoder.png, &encoder.output, Encoder::keep, [](png_structp) {});
    png_set_user_limits(encoder.png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_IHDR(encoder.png, encoder.info, layout.columns, layout.rows, grey ? 16 : 8,
                 grey ? PNG_COLOR_TYPE_GRAY : PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_color_16 black{};
    if (layout.black_is_clear) png_set_tRNS(encoder.png, encoder.info, nullptr, 0, &black);
    png_text text{
        .compression = PNG_TEXT_COMPRESSION_NONE, .key = key.data(), .text = comment.data()};
    if (!comment.empty()) png_set_text(encoder.png, encoder.info, &text, 1);
    png_write_info(encoder.png, encoder.info);
  });

  std::vector<std::uint8_t> bytes(static_cast<std::size_t>(layout.columns) * (grey ? 2 : 3));
  for (int row = 0; row < layout.rows; ++row) {
    fill_row(row, bytes);
    encode([&] { png_write_row(encoder.png, bytes.data()); });
  }
  encode([&] { png_write_end(encoder.png, nullptr); });
  output.commit();
}

}  // namespace corrie
