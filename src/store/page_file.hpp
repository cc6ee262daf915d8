// An archive in SQLite: a row for each page, compressed and with a checksum, and the name of the
// root. docs/saves.md has the format. After an Error it is good only for destroying, which leaves
// the file as the last commit did.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <unordered_map>
#include <vector>

#include "core/archive.hpp"
#include "store/database.hpp"

namespace corrie {

class Codec;

inline constexpr int save_format = 1;

class PageFile final : public Archive {
 public:
  // To read is to see one save, whatever a writer does meanwhile: it waits until this is destroyed.
  enum class Mode : std::uint8_t { read, write, create };

  PageFile(const std::filesystem::path& file, Mode mode);
  PageFile(const PageFile&) = delete;
  PageFile& operator=(const PageFile&) = delete;
  ~PageFile() override;

  [[nodiscard]] int format() const { return format_; }
  [[nodiscard]] Hash root() const { return root_; }
  // Checks SQLite's own structure, every checksum and every link. Returns the number of pages.
  std::size_t audit();

  // Runs `save`, which puts pages and returns the new root, as one transaction. The pages that the
  // root does not reach are dropped.
  void commit(FunctionRef<Hash()> save);
  [[nodiscard]] bool moved() const { return database_.moved(); }

  [[nodiscard]] bool has(Hash name) const override { return pages_.contains(name); }
  [[nodiscard]] StoredPage get(Hash name) const override;
  void put(Hash name, StoredPage page) override;

 private:
  struct Node {
    std::vector<Hash> links;
    std::uint64_t reached_in = 0;  // the number of a sweep
  };

  void read_header();
  void sweep();

  Database database_;
  mutable Statement select_;
  Statement insert_;
  std::unique_ptr<Codec> codec_;
  int format_ = save_format;
  Hash root_ = 0;

  // What the file holds, as of SQLite's `data_version`, which another program's write changes.
  std::unordered_map<Hash, Node> pages_;
  std::uint64_t data_version_ = 0;
  std::uint64_t sweeps_ = 0;
};

}  // namespace corrie
