// A libtiff handle that knows the GeoTIFF tags, and keeps its errors instead of printing them.
#pragma once

#include <tiffio.h>

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>

namespace corrie {

inline constexpr tmsize_t max_tiff_block = tmsize_t{1} << 27;  // bytes

class TiffFile {
 public:
  // To read. On failure, handle() is null.
  explicit TiffFile(const std::filesystem::path& file);
  // To write. The descriptor stays the caller's.
  TiffFile(int descriptor, const std::filesystem::path& name);
  TiffFile(const TiffFile&) = delete;
  TiffFile& operator=(const TiffFile&) = delete;
  ~TiffFile();

  [[nodiscard]] TIFF* handle() const { return handle_; }
  // The first one, which is the cause of any others.
  [[nodiscard]] const std::string& error() const { return error_; }
  // A tag past the end of the file, or a short list of blocks. libtiff would carry on without.
  [[nodiscard]] const std::string& damage() const { return damage_; }

  // A tag of one number, or the format's default for it, or zero.
  template <class T>
  [[nodiscard]] T number(std::uint32_t tag) const {
    T value = 0;
    TIFFGetFieldDefaulted(handle_, tag, &value);
    return value;
  }
  // These are empty when the tag is absent.
  [[nodiscard]] std::span<const double> doubles(std::uint32_t tag) const;
  [[nodiscard]] std::span<const std::uint16_t> shorts(std::uint32_t tag) const;
  [[nodiscard]] std::string text(std::uint32_t tag) const;

 private:
  template <class Open>
  void open(const Open& open_with);
  template <class T>
  std::span<const T> array(std::uint32_t tag, TIFFDataType type) const;

  TIFF* handle_ = nullptr;
  std::string error_, damage_;
};

}  // namespace corrie
