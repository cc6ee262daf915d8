#include "formats/output_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <system_error>
#include <utility>

#include "corrie/error.hpp"

namespace corrie {

namespace fs = std::filesystem;

namespace {

// Standard output or standard error, if the file is where that already goes; otherwise -1.
int stream_into(const fs::path& file) {
  struct stat named {};
  if (::stat(file.c_str(), &named) != 0) return -1;
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
    struct stat open {};
    if (::fstat(stream, &open) == 0 && open.st_dev == named.st_dev && open.st_ino == named.st_ino) {
      return stream;
    }
  }
  return -1;
}

}  // namespace

OutputFile::OutputFile(fs::path file) : file_(std::move(file)), target_(file_) {
  std::error_code ignored;
  const fs::file_status status = fs::status(file_, ignored);
  const int stream = stream_into(file_);
  if (stream >= 0 || (fs::exists(status) && !fs::is_regular_file(status))) {
    // A pipe, a device or a log that is being written must not be replaced. A folder fails here.
    descriptor_ = stream >= 0 ? ::fcntl(stream, F_DUPFD_CLOEXEC, 0)
                              : ::open(file_.c_str(), O_WRONLY | O_CLOEXEC);
    if (descriptor_ < 0) fail();
    return;
  }
  if (fs::exists(status)) {
    if (::access(file_.c_str(), W_OK) != 0) fail();
    target_ = fs::canonical(file_);  // through a link, not over it
  }
  for (int attempt = 0; descriptor_ < 0; ++attempt) {
    temporary_ = target_.parent_path() / fmt::format(".corrie-{}-{}.part", ::getpid(), attempt);
    descriptor_ = ::open(temporary_.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor_ < 0 && errno != EEXIST) fail();
  }
  if (fs::exists(status)) ::fchmod(descriptor_, static_cast<mode_t>(status.permissions()));
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
  if (!temporary_.empty()) ::unlink(temporary_.c_str());
}

// A space that is unknown counts as endless, as a pipe's does.
void OutputFile::expect(std::uintmax_t bytes) const {
  std::error_code unknown;
  const std::uintmax_t room = fs::space(temporary_, unknown).available;
  if (bytes <= room) return;
  constexpr double gigabyte = 1e9;
  throw Error(fmt::format("{}: would take {:.1f} GB, and the disk has room for {:.1f} GB",
                          file_.string(), static_cast<double>(bytes) / gigabyte,
                          static_cast<double>(room) / gigabyte));
}

void OutputFile::write(std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail();
    if (written > 0) bytes = bytes.subspan(static_cast<std::size_t>(written));
  }
}

void OutputFile::commit() {
  if (!temporary_.empty() && ::fsync(descriptor_) != 0) fail();
  if (::close(std::exchange(descriptor_, -1)) != 0) fail();
  if (!temporary_.empty() && std::rename(temporary_.c_str(), target_.c_str()) != 0) fail();
  temporary_.clear();
}

void OutputFile::fail() const {
  const std::string reason = std::generic_category().message(errno);
  throw Error(fmt::format("{}: cannot be written: {}", file_.string(), reason));
}

void check_writable(const fs::path& file) {
  std::error_code ignored;
  if (fs::is_fifo(file, ignored)) return;  // closing it would end its reader's input
  const OutputFile trial(file);
}

void write_text_file(const fs::path& file, std::string_view text) {
  OutputFile output(file);
  output.write(text);
  output.commit();
}

}  // namespace corrie
