// Where columns of chunks wait while they are not resident. The simulation knows nothing of files,
// so `store` supplies the vault that is one. No result depends on which vault a world has.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace corrie {

// Any number of threads may use it at once.
class Vault {
 public:
  using Ticket = std::uint64_t;

  virtual ~Vault() = default;

  // Both throw Error if the disk fails.
  virtual Ticket put(std::string_view bytes) = 0;
  virtual std::string get(Ticket ticket) = 0;
  virtual void drop(Ticket ticket) noexcept = 0;
};

// Bytes that never change, and that stay in their vault until the last copy of this is gone. So a
// fork or a snapshot keeps its columns, whatever becomes of the world that it came from.
class Deposit {
 public:
  Deposit() = default;
  // With no vault, they stay in memory.
  Deposit(std::shared_ptr<Vault> vault, std::string bytes);

  explicit operator bool() const { return held_ != nullptr; }
  [[nodiscard]] std::string read() const;

 private:
  struct Held;

  std::shared_ptr<const Held> held_;
};

}  // namespace corrie
