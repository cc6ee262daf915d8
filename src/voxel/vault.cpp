#include "voxel/vault.hpp"

#include <utility>

namespace corrie {

struct Deposit::Held {
  Held(std::shared_ptr<Vault> where, std::string what)
      : vault(std::move(where)), ticket(vault ? vault->put(what) : 0) {
    if (!vault) bytes = std::move(what);
  }
  Held(const Held&) = delete;
  Held& operator=(const Held&) = delete;
  ~Held() {
    if (vault) vault->drop(ticket);
  }

  std::shared_ptr<Vault> vault;
  Vault::Ticket ticket;
  std::string bytes;
};

Deposit::Deposit(std::shared_ptr<Vault> vault, std::string bytes)
    : held_(std::make_shared<const Held>(std::move(vault), std::move(bytes))) {}

std::string Deposit::read() const {
  return held_->vault ? held_->vault->get(held_->ticket) : held_->bytes;
}

}  // namespace corrie
