// The timeline that is being edited, and the way back. Each step of undo is the whole timeline as
// it was, so undo needs no inverse of any command, and takes the clock back too.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string>

#include "editor/change.hpp"
#include "editor/timeline.hpp"

namespace corrie::editor {

class Document {
 public:
  // Past this many, or fewer of a large world that is running, the two oldest become one. So the
  // first state is never out of reach.
  static constexpr std::size_t most_steps = 200;
  // A run that is longer than this counts as work, as an edit does.
  static constexpr std::uint64_t ticks_worth_keeping = 2400;

  // `file` is where it came from, if anywhere.
  explicit Document(World world, const std::string& file = "");

  [[nodiscard]] const World& world() const { return now_.world(); }
  // To move in time is no edit.
  [[nodiscard]] Timeline& timeline() { return now_; }
  [[nodiscard]] const Timeline& timeline() const { return now_; }

  // Throws Error if it is refused. That changes nothing, unless it goes on from the last change.
  Outcome apply(const Change& change);
  // If that is the last step, it is as if it had never been.
  void abandon(std::uint64_t gesture);
  void branch();
  // From the world as it was opened, which is before even the edits of its first tick.
  void branch_afresh();
  // The current one, unless it is the only one.
  void drop_branch();
  // Puts in its place the world that a file now holds, as a step that can be undone.
  void reload(World world, const std::string& file);

  void undo() { move_step(undo_, redo_); }
  void redo() { move_step(redo_, undo_); }
  // Empty if there is no such step.
  [[nodiscard]] std::string undo_label() const { return undo_.empty() ? "" : undo_.back().label; }
  [[nodiscard]] std::string redo_label() const { return redo_.empty() ? "" : redo_.back().label; }

  // Of the current branch. It differs between any two that edits have led to.
  [[nodiscard]] std::uint64_t revision() const { return now_.branches()[now_.current()].revision; }
  // The places of the branches that have work which is in no file.
  [[nodiscard]] std::vector<std::size_t> unsaved() const;
  // Whether no branch has an edit that the file lacks.
  [[nodiscard]] bool is_all_in(const std::string& file) const;
  // These two are of the current branch. The file ceases to hold whatever it did.
  void mark_saved(const std::string& file);
  void mark_unsaved() { now_.set_revision(++revisions_); }

 private:
  struct Step {
    std::string label;
    Timeline timeline;
  };
  struct Held {
    std::uint64_t revision = 0, last = 0;
  };

  void remember(const std::string& label, Timeline before, std::uint64_t gesture = 0);
  void move_step(std::deque<Step>& from, std::deque<Step>& to);

  Timeline now_;
  std::shared_ptr<const World> opened_;
  std::uint64_t opened_revision_ = 0;
  std::deque<Step> undo_, redo_, dropped_;  // the last is the redo that the last step ended
  std::uint64_t gesture_ = 0;               // of that step
  std::uint64_t revisions_ = 0;
  std::map<std::string, Held> files_;
};

}  // namespace corrie::editor
