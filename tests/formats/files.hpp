// Scratch files for the tests of formats, and GDAL's tools as the independent reader and writer.
#pragma once

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include "corrie/error.hpp"

namespace corrie {

inline std::string contents(const std::filesystem::path& file) {
  std::ostringstream text;
  text << std::ifstream(file, std::ios::binary).rdbuf();
  return text.str();
}

template <class T>
std::vector<T> values_in(std::string_view bytes) {
  std::vector<T> values(bytes.size() / sizeof(T));
  std::memcpy(values.data(), bytes.data(), values.size() * sizeof(T));
  return values;
}

// The message of the Error that a call throws.
template <class Call>
std::string refusal(const Call& call) {
  try {
    call();
  } catch (const Error& error) {
    return error.what();
  }
  return "(no error)";
}

// Runs each test in an empty folder of its own, and holds it to printing nothing.
class InScratchFolder : public testing::Test {
 protected:
  void SetUp() override {
    std::string name = std::filesystem::temp_directory_path() / "corrie-formats-XXXXXX";
    folder_ = ::mkdtemp(name.data());
    std::filesystem::current_path(folder_);
    testing::internal::CaptureStderr();
  }

  void TearDown() override {
    EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
    std::filesystem::current_path(home_);
    std::filesystem::remove_all(folder_);
  }

  static void put(const std::filesystem::path& file, std::string_view bytes) {
    std::ofstream(file, std::ios::binary) << bytes;
  }

  // What a command prints.
  static std::string shell(const std::string& command) {
    const std::string whole = "GDAL_PAM_ENABLED=NO " + command + " >.printed 2>.errors";
    EXPECT_EQ(std::system(whole.c_str()), 0) << command << '\n' << contents(".errors");
    return contents(".printed");
  }

  static void translate(std::string_view arguments) {
    shell(fmt::format("gdal_translate -q {}", arguments));
  }

  // As raw doubles with a header, which GDAL reads and Corrie does not.
  template <class Height>
  static void put_raw(std::string_view stem, int columns, int rows, const Height& height) {
    std::string bytes;
    for (int z = 0; z < rows; ++z) {
      for (int x = 0; x < columns; ++x) {
        const double value = height(x, z);
        bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
      }
    }
    put(fmt::format("{}.raw", stem), bytes);
    put(fmt::format("{}.hdr", stem),
        fmt::format("ENVI\nsamples = {}\nlines = {}\nbands = 1\ndata type = 5\nbyte order = 0\n",
                    columns, rows));
  }

  template <class Height>
  static void put_grid(const std::filesystem::path& file, int columns, int rows, double cell_size,
                       const Height& height) {
    std::string text =
        fmt::format("ncols {}\nnrows {}\nxllcorner 1000\nyllcorner 2000\ncellsize {}\n", columns,
                    rows, cell_size);
    for (int z = 0; z < rows; ++z) {
      for (int x = 0; x < columns; ++x) text += fmt::format("{} ", height(x, z));
      text += '\n';
    }
    put(file, text);
  }

 private:
  std::filesystem::path home_ = std::filesystem::current_path(), folder_;
};

}  // namespace corrie
