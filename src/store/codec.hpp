// The compression of pages. It belongs to one thread.
#pragma once

#include <zstd.h>

#include <algorithm>
#include <memory>
#include <new>
#include <string>
#include <string_view>

#include "corrie/error.hpp"
#include "store/database.hpp"

namespace corrie {

class Codec {
 public:
  // Good until the next call.
  std::string_view compress(std::string_view bytes) {
    if (bytes.size() > largest_page) throw Error("cannot be written: one page is over 900 MB");
    buffer_.resize(std::max(buffer_.size(), ZSTD_compressBound(bytes.size())));
    const std::size_t size = ZSTD_compressCCtx(packer_.get(), buffer_.data(), buffer_.size(),
                                               bytes.data(), bytes.size(), level);
    if (ZSTD_isError(size) != 0) throw std::bad_alloc();
    return {buffer_.data(), size};
  }

  [[nodiscard]] std::string expand(std::string_view frame) const {
    const auto size = ZSTD_getFrameContentSize(frame.data(), frame.size());
    std::string bytes(size <= largest_page ? size : 0, '\0');
    if (size > largest_page || ZSTD_decompressDCtx(unpacker_.get(), bytes.data(), bytes.size(),
                                                   frame.data(), frame.size()) != size) {
      refuse_damaged("a page cannot be decompressed");
    }
    return bytes;
  }

 private:
  static constexpr std::size_t largest_page = 900'000'000;  // SQLite's rows end at a billion bytes
  static constexpr int level = 1;

  std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> packer_{ZSTD_createCCtx(), ZSTD_freeCCtx};
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> unpacker_{ZSTD_createDCtx(), ZSTD_freeDCtx};
  std::string buffer_;
};

}  // namespace corrie
