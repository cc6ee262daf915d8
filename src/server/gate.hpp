// Who may come in, and how often. All but the end of a hold is for the network's thread.
#pragma once

#include <atomic>
#include <deque>

#include "corrie/server.hpp"
#include "net/listener.hpp"
#include "server/credit.hpp"

namespace corrie::serve {

// What one token has asked for lately. Its members throw a Refusal past a limit.
class Account {
 public:
  Account(AccessGrant grant, const ServerLimits& limits);

  [[nodiscard]] const AccessGrant& grant() const { return grant_; }
  [[nodiscard]] std::size_t longest_body() const { return longest_body_; }
  void charge();
  // Counts a batch of so many bytes as unanswered, for as long as the result lives.
  [[nodiscard]] std::shared_ptr<void> hold(std::size_t bytes);

 private:
  AccessGrant grant_;
  std::size_t longest_body_;
  Credit credit_;
  std::atomic<std::size_t> held_ = 0;
};

class Gate {
 public:
  // Throws Error if the options would leave the server open to strangers.
  explicit Gate(const ServerOptions& options);

  // Refuses a foreign Host and a foreign page. Returns the headers that a welcome page needs.
  [[nodiscard]] net::Headers check_source(const net::Request& request) const;
  // Both return the token's account, having charged it. The first gives null for a stranger, where
  // the second refuses. The last eighth of the `connections` that may be open is kept for admins.
  Account* greet(std::string_view token, std::size_t connections);
  Account& admit(std::string_view token, std::size_t connections);

 private:
  const ServerOptions& options_;
  std::deque<Account> accounts_;
  Account strangers_;
};

// From the header Authorization. Empty if there is none.
std::string token_in(const net::Request& request);

}  // namespace corrie::serve
