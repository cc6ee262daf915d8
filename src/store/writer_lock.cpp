#include "store/writer_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "corrie/error.hpp"

namespace corrie {
namespace {

[[noreturn]] void refuse(int reason) {
  if (reason == EWOULDBLOCK) {
    throw Error("has another writer, which holds its lock; stop that, or save under another name");
  }
  throw Error("cannot be written: " + std::generic_category().message(reason));
}

bool still_named(int descriptor, const std::filesystem::path& file) {
  struct stat held = {};
  struct stat named = {};
  return ::fstat(descriptor, &held) == 0 && ::stat(file.c_str(), &named) == 0 &&
         held.st_dev == named.st_dev && held.st_ino == named.st_ino;
}

}  // namespace

WriterLock::WriterLock(std::filesystem::path save) : file_(std::move(save += "-lock")) {
  // The last holder may remove the file between its being opened here and locked.
  for (;;) {
    descriptor_ = ::open(file_.c_str(), O_RDONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
    if (descriptor_ < 0) refuse(errno);
    const int reason = ::flock(descriptor_, LOCK_EX | LOCK_NB) == 0 ? 0 : errno;
    if (reason == 0 && still_named(descriptor_, file_)) return;
    ::close(descriptor_);
    if (reason != 0) refuse(reason);
  }
}

WriterLock::~WriterLock() {
  ::unlink(file_.c_str());
  ::close(descriptor_);
}

}  // namespace corrie
