#include "editor/document.hpp"

#include <algorithm>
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

Document::Document(World world, const std::string& file)
    : now_(std::move(world)), opened_(now_.share()) {
  mark_saved(file);
}

Outcome Document::apply(const Change& change) {
  if (change.commands.empty()) return {};
  // It needs no fork of its own, which would have every index of the world copied again.
  if (change.gesture != 0 && change.gesture == gesture_ && !now_.in_the_past()) {
    mark_unsaved();
    return carry_out(change, now_);
  }
  Timeline before = now_;
  Outcome outcome;
  try {
    outcome = carry_out(change, now_);
  } catch (...) {
    now_ = std::move(before);
    throw;
  }
  remember(change.label, std::move(before), change.gesture);
  mark_unsaved();
  return outcome;
}

void Document::abandon(std::uint64_t gesture) {
  if (gesture == 0 || gesture != gesture_) return;
  undo();
  redo_ = std::exchange(dropped_, {});
}

void Document::branch() {
  const bool is_safe = std::ranges::count(unsaved(), now_.current()) == 0;
  remember("Branch", now_);
  now_.branch();
  if (!is_safe) mark_unsaved();
}

void Document::branch_afresh() {
  remember("Branch", now_);
  now_.add_branch(*opened_);
  now_.set_revision(opened_revision_);
}

void Document::drop_branch() {
  if (now_.branches().size() == 1) return;
  remember("Delete branch", now_);
  now_.drop_branch();
}

void Document::reload(World world, const std::string& file) {
  remember("Reload", std::exchange(now_, Timeline(std::move(world))));
  mark_unsaved();
  mark_saved(file);
  opened_ = now_.share();
  opened_revision_ = revision();
}

std::vector<std::size_t> Document::unsaved() const {
  std::vector<std::size_t> places;
  for (std::size_t at = 0; at < now_.branches().size(); ++at) {
    const Branch& branch = now_.branches()[at];
    const auto holds_it = [&](const auto& file) {
      return file.second.revision == branch.revision &&
             branch.last <= file.second.last + ticks_worth_keeping;
    };
    if (std::ranges::none_of(files_, holds_it)) places.push_back(at);
  }
  return places;
}

bool Document::is_all_in(const std::string& file) const {
  const auto held = files_.find(file);
  return held != files_.end() && std::ranges::all_of(now_.branches(), [&](const Branch& branch) {
           return branch.revision == held->second.revision;
         });
}

void Document::mark_saved(const std::string& file) {
  // A branch with no edits of its own has its parent's revision, and only part of what that has.
  if (std::ranges::count(now_.branches(), revision(), &Branch::revision) > 1) mark_unsaved();
  files_[file] = {revision(), now_.branches()[now_.current()].last};
  gesture_ = 0;
}

void Document::remember(const std::string& label, Timeline before, std::uint64_t gesture) {
  undo_.push_back({label, std::move(before)});
  dropped_ = std::exchange(redo_, {});
  gesture_ = gesture;
  // Steps of one tick share nearly everything, but those with ticks between them may share nothing.
  std::size_t moments = 1;
  for (std::size_t at = 1; at < undo_.size(); ++at) {
    moments += undo_[at].timeline.world().tick() != undo_[at - 1].timeline.world().tick() ? 1 : 0;
  }
  if (undo_.size() <= most_steps && moments <= moments_affordable(world())) return;
  undo_.erase(undo_.begin() + 1);
  undo_.front().label = "Earlier edits";
}

void Document::move_step(std::deque<Step>& from, std::deque<Step>& to) {
  if (from.empty()) return;
  std::swap(now_, from.back().timeline);
  to.push_back(std::move(from.back()));
  from.pop_back();
  gesture_ = 0;
}

}  // namespace corrie::editor
