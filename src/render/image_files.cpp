#include "render/image_files.hpp"

#include <fmt/core.h>
#include <stb/stb_image_write.h>
#include <webp/encode.h>
#include <webp/mux.h>

#include <algorithm>
#include <cmath>

#include "core/random.hpp"
#include "corrie/error.hpp"
#include "formats/npy.hpp"
#include "formats/output_file.hpp"
#include "formats/png_writer.hpp"
#include "formats/strings.hpp"

namespace corrie {
namespace {

namespace fs = std::filesystem;

constexpr int jpeg_quality = 88;
constexpr float film_quality = 85;

template <class T>
void write_array(const fs::path& file, const Image& shape, const std::vector<T>& values) {
  OutputFile output(file);
  output.write(npy_header<T>({shape.height, shape.width}));
  output.write(std::as_bytes(std::span(values)));
  output.commit();
}

template <class T, class Colour>
Image picture_of(const Image& shape, const std::vector<T>& values, const Colour& colour_of) {
  Image image = {shape.width, shape.height};
  for (const T value : values) {
    const std::array<std::uint8_t, 3> colour = colour_of(value);
    image.rgb.insert(image.rgb.end(), colour.begin(), colour.end());
  }
  return image;
}

template <class Matrix>
Value rows_of(const Matrix& matrix) {
  Value::Array rows;
  for (const auto& row : matrix) rows.push_back(Value::array(Value::Array(row.begin(), row.end())));
  return Value::array(std::move(rows));
}

}  // namespace

void write_image(const fs::path& file, const Image& image) {
  const std::size_t row_bytes = std::size_t{3} * image.width;
  if (image.width < 1 || image.height < 1 || image.rgb.size() != row_bytes * image.height) {
    throw Error(fmt::format("{}: an image of {}x{} cannot have {} bytes", file.string(),
                            image.width, image.height, image.rgb.size()));
  }
  const std::string kind = extension_of(file);
  if (kind == ".jpg" || kind == ".jpeg") {
    std::string bytes;
    const auto keep = [](void* to, void* from, int count) {
      static_cast<std::string*>(to)->append(static_cast<const char*>(from), count);
    };
    stbi_write_jpg_to_func(keep, &bytes, image.width, image.height, 3, image.rgb.data(),
                           jpeg_quality);
    return write_text_file(file, bytes);
  }
  if (kind != ".png" && !kind.empty()) {
    throw Error(file.string() + ": a picture goes to a file that ends in .png or .jpg");
  }
  write_png(file, {image.width, image.height}, [&](int row, std::span<std::uint8_t> bytes) {
    std::copy_n(&image.rgb[row * row_bytes], row_bytes, bytes.begin());
  });
}

void write_depth(const fs::path& file, const Capture& capture) {
  write_array(file, capture.colour, capture.depth);
}

void write_segments(const fs::path& file, const Capture& capture) {
  write_array(file, capture.colour, capture.segments);
}

Image depth_picture(const Capture& capture) {
  float near = INFINITY, far = 0;
  for (const float depth : capture.depth) {
    near = std::min(near, depth);
    if (std::isfinite(depth)) far = std::max(far, depth);
  }
  return picture_of(capture.colour, capture.depth, [&](float depth) {
    const float share = far > near ? std::log(depth / near) / std::log(far / near) : 0;
    const auto grey = static_cast<std::uint8_t>(std::isfinite(depth) ? 255 - 215 * share : 0);
    return std::array{grey, grey, grey};
  });
}

Image segment_picture(const Capture& capture) {
  return picture_of(capture.colour, capture.segments, [](std::int64_t id) {
    const auto part = [&](int which) {
      return static_cast<std::uint8_t>(id == segment::sky ? 0 : 56 + random_bits(id, which) % 200);
    };
    return std::array{part(0), part(1), part(2)};
  });
}

Value to_value(const Camera& camera) {
  return {{"eye", camera.eye},
          {"look", camera.look},
          {"world_to_camera", rows_of(camera.world_to_camera)},
          {"intrinsics", rows_of(camera.intrinsics)}};
}

struct Film::Encoder {
  std::unique_ptr<WebPAnimEncoder, decltype(&WebPAnimEncoderDelete)> webp;

  void check(bool succeeded) const {
    if (succeeded) return;
    throw Error(fmt::format("cannot make a film: {}",
                            webp ? WebPAnimEncoderGetError(webp.get()) : "it is too large"));
  }
};

Film::Film(int width, int height, double frames_a_second)
    : encoder_(new Encoder{{WebPAnimEncoderNew(width, height, nullptr), WebPAnimEncoderDelete}}),
      frames_a_second_(frames_a_second) {
  encoder_->check(encoder_->webp != nullptr);
}

Film::~Film() = default;

int Film::milliseconds() const {
  return static_cast<int>(std::lround(1000 * frames_ / frames_a_second_));
}

void Film::add(const Image& frame) {
  WebPConfig config;
  WebPPicture picture;
  encoder_->check(WebPConfigPreset(&config, WEBP_PRESET_PHOTO, film_quality) &&
                  WebPPictureInit(&picture));
  picture.use_argb = 1;
  picture.width = frame.width;
  picture.height = frame.height;
  const bool added = WebPPictureImportRGB(&picture, frame.rgb.data(), 3 * frame.width) &&
                     WebPAnimEncoderAdd(encoder_->webp.get(), &picture, milliseconds(), &config);
  WebPPictureFree(&picture);
  encoder_->check(added);
  ++frames_;
}

void Film::write(const fs::path& file) {
  WebPData data{};
  const std::unique_ptr<WebPData, decltype(&WebPDataClear)> guard(&data, WebPDataClear);
  encoder_->check(WebPAnimEncoderAdd(encoder_->webp.get(), nullptr, milliseconds(), nullptr) &&
                  WebPAnimEncoderAssemble(encoder_->webp.get(), &data));
  write_text_file(file, {reinterpret_cast<const char*>(data.bytes), data.size});
}

}  // namespace corrie
