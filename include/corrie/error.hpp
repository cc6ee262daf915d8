// The one exception that Corrie throws for bad input. It owns its message.
#pragma once

#include <stdexcept>

namespace corrie {

// Bad input, or a job that failed. The message says where, what, and what to do, and is fit to
// show to a user as it stands.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace corrie
