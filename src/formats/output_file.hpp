// A file that is written whole or not at all: the bytes go to a temporary file beside it, which
// takes its name on commit. Every failure is an Error that names the file.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string_view>

namespace corrie {

class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path file);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  // Without a commit, whatever had that name is left as it was.
  ~OutputFile();

  // Throws at once if the disk has no room for so much.
  void expect(std::uintmax_t bytes) const;
  void write(std::span<const std::byte> bytes);
  void write(std::string_view text) { write(std::as_bytes(std::span(text))); }
  void commit();

  [[nodiscard]] const std::filesystem::path& path() const { return file_; }
  // For a library that must seek.
  [[nodiscard]] int descriptor() const { return descriptor_; }

 private:
  [[noreturn]] void fail() const;

  std::filesystem::path file_, target_, temporary_;
  int descriptor_ = -1;
};

// Throws what writing the file would throw, and leaves no trace. Call it before a long run.
void check_writable(const std::filesystem::path& file);

void write_text_file(const std::filesystem::path& file, std::string_view text);

}  // namespace corrie
