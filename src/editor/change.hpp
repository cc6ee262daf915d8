// What an author does in one go, as the commands that do it.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "corrie/commands.hpp"

namespace corrie::editor {

struct Change {
  std::string label;  // as in "Undo Dig"
  std::vector<Command> commands;
  // Changes in a row that share one, other than zero, are undone together: the dabs of a stroke.
  std::uint64_t gesture = 0;
  // So many of the last commands may fail, as long as one of them lands. Otherwise it is all or
  // none.
  std::size_t optional = 0;

  Change() = default;
  Change(std::string name, Action action, const std::string& realm = "main")
      : label(std::move(name)) {
    add(std::move(action), realm);
  }

  void add(Action action, const std::string& realm = "main") {
    commands.push_back({.action = std::move(action), .realm = realm});
  }
};

}  // namespace corrie::editor
