// The right to write a save, which one holder has at a time, in this process or any other.
//
// It is a lock on a file beside the save, which need not exist yet. Locking the save itself would
// take a second descriptor of it, and to close that would release SQLite's own locks. The system
// frees the lock of a program that is killed, so the file that such a one leaves does no harm.
#pragma once

#include <filesystem>

namespace corrie {

class WriterLock {
 public:
  // Throws an Error that reads on from the save's name.
  explicit WriterLock(std::filesystem::path save);
  WriterLock(const WriterLock&) = delete;
  WriterLock& operator=(const WriterLock&) = delete;
  ~WriterLock();

 private:
  std::filesystem::path file_;
  int descriptor_ = -1;
};

}  // namespace corrie
