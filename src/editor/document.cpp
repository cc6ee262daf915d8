#include "editor/document.hpp"

#include <optional>
#include <utility>

#include "corrie/error.hpp"

namespace corrie::editor {
namespace {

Outcome carry_out(const Change& change, Timeline& timeline) {
  Outcome all;
  const std::size_t required = change.commands.size() - change.optional;
  for (std::size_t at = 0; at < change.commands.size(); ++at) {
    try {
      const Outcome made = timeline.apply(change.commands[at]);
      all.entities.insert(all.entities.end(), made.entities.begin(), made.entities.end());
      if (made.realm) all.realm = made.realm;
    } catch (const Error&) {
      if (at <= required) throw;
      break;
    }
  }
  return all;
}

}  // namespace

Outcome Document::apply(const Change& change) {
  if (change.commands.empty()) return {};
  // It needs no fork of its own, which would have every index of the world copied again.
  if (change.gesture != 0 && change.gesture == gesture_) {
    mark_unsaved();
    return carry_out(change, now_.timeline);
  }
  State before = now_;
  Outcome outcome;
  try {
    outcome = carry_out(change, now_.timeline);
  } catch (...) {
    now_ = std::move(before);
    throw;
  }
  remember(change.label, std::move(before), change.gesture);
  mark_unsaved();
  return outcome;
}

void Document::drop_branch() {
  if (now_.timeline.branches().size() == 1) return;
  remember("Delete branch", now_);
  now_.timeline.drop_branch();
}

void Document::replace(const std::string& label, World world) {
  remember(label, std::exchange(now_, {Timeline(std::move(world)), ++revisions_}));
  mark_saved();
}

void Document::remember(const std::string& label, State before, std::uint64_t gesture) {
  undo_.push_back({label, std::move(before)});
  redo_.clear();
  gesture_ = gesture;
  // Steps of one tick share nearly everything, but those with ticks between them may share nothing.
  std::size_t moments = 1;
  for (std::size_t at = 1; at < undo_.size(); ++at) {
    moments +=
        undo_[at].state.timeline.world().tick() != undo_[at - 1].state.timeline.world().tick() ? 1
                                                                                               : 0;
  }
  if (undo_.size() <= most_steps && moments <= moments_affordable(world())) return;
  undo_.erase(undo_.begin() + 1);
  undo_.front().label = "Earlier edits";
}

void Document::move_step(std::deque<Step>& from, std::deque<Step>& to) {
  if (from.empty()) return;
  std::swap(now_, from.back().state);
  to.push_back(std::move(from.back()));
  from.pop_back();
  gesture_ = 0;
}

}  // namespace corrie::editor
