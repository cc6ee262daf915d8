// A world at one moment, with its past and its branches. It is a value, and a copy costs a fork.
//
// To go back forgets nothing: the branch keeps its latest world, whose log is played again on the
// way forward. Only a change made in the past begins a new branch. A moment is a tick together with
// the changes that were made at it.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "corrie/world.hpp"
#include "editor/readings.hpp"

namespace corrie::editor {

struct Branch {
  int number = 1;
  std::uint64_t first = 0, parted = 0, last = 0;  // it shares the ticks before `parted`
  std::vector<std::uint64_t> edits;               // the ticks at which it was changed, in order
  Readings readings;
  std::uint64_t revision = 0;  // see Document
};

// How many forks that share none of their water would fit in about a gigabyte. At least four.
std::size_t moments_affordable(const World& world);

class Timeline {
 public:
  explicit Timeline(World world);

  [[nodiscard]] const World& world() const { return now_; }
  // At the end of a branch.
  [[nodiscard]] const World& latest(std::size_t branch) const {
    return tips_[branch] ? *tips_[branch] : now_;
  }
  // A fork for other threads to read. It is the same one until the world changes.
  [[nodiscard]] std::shared_ptr<const World> share();
  [[nodiscard]] const std::vector<Branch>& branches() const { return branches_; }
  [[nodiscard]] std::size_t current() const { return current_; }
  [[nodiscard]] bool in_the_past() const { return tips_[current_] != nullptr; }

  Outcome apply(const Command& command);
  void step();
  // To the nearest tick that the branch has.
  void seek(std::size_t branch, std::uint64_t tick);
  // Begins one at this moment.
  void branch();
  // Begins one that has that world's past, and goes to its end.
  void add_branch(World world);
  void set_revision(std::uint64_t revision) { branches_[current_].revision = revision; }
  // Goes to the end of the one before, or else after. There must be another.
  void drop_branch();

 private:
  void leave_tip();
  void return_to_tip();
  void redo_what_is_due();

  World now_;
  std::shared_ptr<const World> shared_;
  std::vector<Branch> branches_;
  // The latest world of each branch; null where that is `now_`.
  std::vector<std::shared_ptr<const World>> tips_;
  std::shared_ptr<const std::vector<LoggedCommand>> log_;  // of the current tip, once it is needed
  std::size_t current_ = 0;
};

}  // namespace corrie::editor
