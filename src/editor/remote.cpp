#include "editor/remote.hpp"

#include <utility>

#include "corrie/error.hpp"

namespace corrie::editor {

void Remote::flush() {
  if (!gathered_.empty()) client_.send(std::exchange(gathered_, {}));
}

std::vector<std::string> Remote::listen() {
  std::vector<std::string> refusals;
  if (!ending_.empty()) return refusals;
  try {
    if (client_.update()) shared_.reset();
    if (client_.connected()) flush();
  } catch (const Error& error) {
    ending_ = error.what();
  }
  static_cast<void>(client_.take_events());
  for (BatchAnswer& answer : client_.take_answers()) {
    if (!answer.error.empty()) refusals.push_back(std::move(answer.error));
  }
  return refusals;
}

std::shared_ptr<const World> Remote::share() {
  if (!shared_) shared_ = std::make_shared<const World>(client_.world());
  return shared_;
}

Visit Remote::visit() const {
  return {client_.realm(),
          client_.region(),
          client_.connected() && ending_.empty(),
          client_.paused(),
          client_.role() == AccessRole::admin,
          ending_};
}

Outcome Remote::apply(const Change& change) {
  if (!visit().connected) throw Error("the server cannot be reached, so nothing was changed");
  if (change.gesture != 0 && change.optional == 0) {
    gathered_.insert(gathered_.end(), change.commands.begin(), change.commands.end());
    return {};
  }
  flush();
  shared_.reset();
  // A batch lands whole or not at all, so each of those that may fail goes alone.
  auto next = change.commands.end() -
              static_cast<std::ptrdiff_t>(std::max<std::size_t>(change.optional, 1) - 1);
  Outcome all;
  for (const Outcome& made : client_.apply({change.commands.begin(), next})) {
    all.entities.insert(all.entities.end(), made.entities.begin(), made.entities.end());
  }
  try {
    for (; next != change.commands.end(); ++next) client_.apply({*next});
  } catch (const Error&) {  // as in a Document
  }
  return all;
}

void Remote::look_at(Int3 voxel) {
  if (visit().connected) client_.look({.realm = client_.realm(), .centre = voxel});
}

void Remote::enter(const std::string& realm) {
  shared_.reset();
  client_.look({.realm = realm});
  client_.apply({});
  for (const BatchAnswer& answer : client_.take_answers()) {
    if (answer.batch == 0 && !answer.error.empty()) throw Error(answer.error);
  }
}

}  // namespace corrie::editor
