// As much of SQLite as a save needs. Every failure is an Error that reads on from the file's name,
// such as "is damaged: ...".
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

struct sqlite3;
struct sqlite3_stmt;

namespace corrie {

[[noreturn]] void refuse_damaged(std::string_view why);

class Statement {
 public:
  // Starts it afresh with these parameters. Bytes are borrowed until it has run.
  template <class... T>
  Statement& with(const T&... parameters) {
    reset();
    int place = 0;
    (bind(++place, parameters), ...);
    return *this;
  }
  // Whether there is another row.
  bool step();
  void reset();

  [[nodiscard]] std::uint64_t integer(int column) const;
  [[nodiscard]] std::string_view bytes(int column) const;  // good until the next step

 private:
  friend class Database;
  struct Finalize {
    void operator()(sqlite3_stmt* statement) const;
  };

  void bind(int place, std::uint64_t bits);
  void bind(int place, std::string_view blob);

  std::unique_ptr<sqlite3_stmt, Finalize> statement_;
};

// To close it undoes a transaction that is under way.
class Database {
 public:
  Database(const std::filesystem::path& file, bool create);

  // How long to wait for another program's lock.
  void set_patience(std::chrono::milliseconds patience);
  void run(const std::string& sql);
  [[nodiscard]] Statement prepare(const char* sql) const;
  // The first column of the first row.
  [[nodiscard]] std::uint64_t integer(const char* sql) const;

  [[nodiscard]] bool read_only() const;
  // Whether its name now stands for another file, or for none.
  [[nodiscard]] bool moved() const;

 private:
  struct Close {
    void operator()(sqlite3* connection) const;
  };

  std::unique_ptr<sqlite3, Close> connection_;
};

}  // namespace corrie
