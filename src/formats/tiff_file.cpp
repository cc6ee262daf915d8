#include "formats/tiff_file.hpp"

#include <unistd.h>
#include <xtiffio.h>

#include <array>
#include <cstdio>
#include <cstring>
#include <memory>
#include <string_view>

namespace corrie {
namespace {

int keep_error(TIFF* /*tiff*/, void* error, const char* /*module*/, const char* format,
               va_list arguments) {
  std::array<char, 256> text{};
  std::vsnprintf(text.data(), text.size(), format, arguments);
  auto& kept = *static_cast<std::string*>(error);
  if (kept.empty()) kept = text.data();
  return 1;
}

int keep_damage(TIFF* tiff, void* damage, const char* module, const char* format,
                va_list arguments) {
  const std::string_view warning = format;
  const bool of_blocks = module != nullptr && std::string_view(module) == "TIFFFetchStripThing";
  if (warning.starts_with("IO error") || (of_blocks && warning.starts_with("Incorrect count"))) {
    keep_error(tiff, damage, module, format, arguments);
  }
  return 1;
}

}  // namespace

template <class Open>
void TiffFile::open(const Open& open_with) {
  [[maybe_unused]] static const bool knows_geotiff_tags = (XTIFFInitialize(), true);
  const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(
      TIFFOpenOptionsAlloc(), TIFFOpenOptionsFree);
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keep_error, &error_);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), keep_damage, &damage_);
  TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), 8 * max_tiff_block);
  handle_ = open_with(options.get());
}

TiffFile::TiffFile(const std::filesystem::path& file) {
  open([&](TIFFOpenOptions* options) { return TIFFOpenExt(file.c_str(), "rm", options); });
}

TiffFile::TiffFile(int descriptor, const std::filesystem::path& name) {
  const int copy = ::dup(descriptor);
  open([&](TIFFOpenOptions* options) { return TIFFFdOpenExt(copy, name.c_str(), "w", options); });
  if (handle_ == nullptr) ::close(copy);
}

TiffFile::~TiffFile() {
  if (handle_ != nullptr) TIFFClose(handle_);
}

// How libtiff hands over an array depends on who registered its tag, if anyone did.
template <class T>
std::span<const T> TiffFile::array(std::uint32_t tag, TIFFDataType type) const {
  const TIFFField* field = TIFFFindField(handle_, tag, TIFF_ANY);
  if (field == nullptr || TIFFFieldDataType(field) != type) return {};
  const T* values = nullptr;
  if (TIFFFieldPassCount(field) == 0) {
    if (type != TIFF_ASCII || TIFFGetField(handle_, tag, &values) == 0) return {};
    return {values, std::strlen(reinterpret_cast<const char*>(values))};
  }
  const auto counted = [&](auto count) {
    const bool found = TIFFGetField(handle_, tag, &count, &values) != 0 && values != nullptr;
    return std::span<const T>(values, found ? count : 0);
  };
  return TIFFFieldReadCount(field) == TIFF_VARIABLE2 ? counted(std::uint32_t{})
                                                     : counted(std::uint16_t{});
}

std::span<const double> TiffFile::doubles(std::uint32_t tag) const {
  return array<double>(tag, TIFF_DOUBLE);
}

std::span<const std::uint16_t> TiffFile::shorts(std::uint32_t tag) const {
  return array<std::uint16_t>(tag, TIFF_SHORT);
}

std::string TiffFile::text(std::uint32_t tag) const {
  const auto letters = array<char>(tag, TIFF_ASCII);
  const std::string whole(letters.begin(), letters.end());
  return whole.substr(0, whole.find('\0'));
}

}  // namespace corrie
