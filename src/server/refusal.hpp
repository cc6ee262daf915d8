#pragma once

#include <exception>
#include <string>

#include "corrie/error.hpp"

namespace corrie::serve {

// An Error with a status of HTTP. Any other Error stands for 400.
class Refusal : public Error {
 public:
  Refusal(int status, const std::string& why) : Error(why), status_(status) {}

  [[nodiscard]] int status() const { return status_; }

 private:
  int status_;
};

inline int status_of(const std::exception& failure) {
  if (const auto* const refusal = dynamic_cast<const Refusal*>(&failure)) return refusal->status();
  return dynamic_cast<const Error*>(&failure) != nullptr ? 400 : 500;
}

}  // namespace corrie::serve
