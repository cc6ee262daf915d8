#pragma once

#include <string>

#include "corrie/error.hpp"

namespace corrie {

template <class Action>
std::string error_of(Action action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace corrie
