// The timeline that is being edited, and the way back. Each step of undo is the whole timeline as
// it was, so undo needs no inverse of any command, and takes the clock back too.
#pragma once

#include <cstdint>
#include <deque>
#include <string>

#include "editor/change.hpp"
#include "editor/timeline.hpp"

namespace corrie::editor {

class Document {
 public:
  // Past this many, or fewer of a large world that is running, the two oldest become one. So the
  // first state is never out of reach.
  static constexpr std::size_t most_steps = 200;

  explicit Document(World world) : now_{Timeline(std::move(world))} {}

  [[nodiscard]] const World& world() const { return now_.timeline.world(); }
  // To move in time is no edit.
  [[nodiscard]] Timeline& timeline() { return now_.timeline; }

  // Throws Error if it is refused. That changes nothing, unless it goes on from the last change.
  Outcome apply(const Change& change);
  // The current one, unless it is the only one.
  void drop_branch();
  // Puts in its place a world that is on the disk, as a step that can be undone.
  void replace(const std::string& label, World world);

  void undo() { move_step(undo_, redo_); }
  void redo() { move_step(redo_, undo_); }
  // Empty if there is no such step.
  [[nodiscard]] std::string undo_label() const { return undo_.empty() ? "" : undo_.back().label; }
  [[nodiscard]] std::string redo_label() const { return redo_.empty() ? "" : redo_.back().label; }

  // It differs between any two states that edits have led to.
  [[nodiscard]] std::uint64_t revision() const { return now_.revision; }
  [[nodiscard]] bool unsaved() const { return now_.revision != saved_; }
  void mark_saved() { saved_ = now_.revision; }
  void mark_unsaved() { now_.revision = ++revisions_; }

 private:
  struct State {
    Timeline timeline;
    std::uint64_t revision = 0;
  };
  struct Step {
    std::string label;
    State state;
  };

  void remember(const std::string& label, State before, std::uint64_t gesture = 0);
  void move_step(std::deque<Step>& from, std::deque<Step>& to);

  State now_;
  std::deque<Step> undo_, redo_;
  std::uint64_t gesture_ = 0;  // of the last step
  std::uint64_t revisions_ = 0, saved_ = 0;
};

}  // namespace corrie::editor
