// libpng reports an error by a long jump. This turns it into a result, and keeps libpng silent.
#pragma once

#include <png.h>

#include <csetjmp>
#include <string>

namespace corrie {

// Give these to libpng, with a std::string as the error pointer.
[[noreturn]] inline void keep_png_error(png_structp png, png_const_charp message) {
  *static_cast<std::string*>(png_get_error_ptr(png)) = message;
  png_longjmp(png, 1);
}
inline void ignore_png_warning(png_structp /*png*/, png_const_charp /*message*/) {}

// The jump skips destructors, so `calls` must hold nothing that has one.
template <class Calls>
[[nodiscard]] bool png_succeeds(png_structp png, const Calls& calls) {
  if (setjmp(png_jmpbuf(png)) != 0) return false;  // NOLINT(cert-err52-cpp)
  calls();
  return true;
}

}  // namespace corrie
