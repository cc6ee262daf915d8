#include "server/batch.hpp"

#include <fmt/core.h>

#include <ctime>

#include "server/players.hpp"
#include "server/work.hpp"

namespace corrie::serve {
namespace {

constexpr double longest_batch = 1;  // seconds; for the work that its estimate did not foresee

double seconds_of_this_thread() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

}  // namespace

std::string Receipt::json() const {
  if (status != 200) return to_json({{"error", error}}) + '\n';
  Value::Array results;
  for (const Outcome& outcome : outcomes) {
    Value::Array ids;
    for (const Entity entity : outcome.entities) ids.emplace_back(entity.id());
    Value& result = results.emplace_back(Value{{"entities", std::move(ids)}});
    if (outcome.realm) result["realm"] = number_of(*outcome.realm);
  }
  return to_json({{"tick", tick}, {"results", std::move(results)}}) + '\n';
}

void numbering(std::size_t index, std::size_t count, const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    if (count == 1) throw;
    throw Refusal(status_of(error),
                  fmt::format("command {} of {}: {}", index + 1, count, error.what()));
  }
}

std::vector<Outcome> land(Batch& batch, World& world, const ServerOptions& options) {
  const std::size_t count = batch.commands.size();
  std::optional<World> before;
  const bool plays = batch.grant != nullptr && batch.grant->role == AccessRole::play;
  // Players send thousands of single commands a second, and those are checked before they act.
  if (count > (plays ? 1 : 0)) before = world;
  Allowance allowance(options.limits.work);
  const double start = plays ? 0 : seconds_of_this_thread();
  std::vector<Outcome> outcomes(count);
  try {
    for (std::size_t at = 0; at < count; ++at) {
      numbering(at, count, [&] {
        Command& command = batch.commands[at];
        if (batch.grant != nullptr) allowance.spend_on(command, world);
        if (at > 0 && batch.grant != nullptr && !plays &&
            seconds_of_this_thread() - start > longest_batch) {
          throw Refusal(413, "the batch is taking over a second, and has been undone; divide it");
        }
        outcomes[at] =
            plays ? play(command, batch.grant->entity, options, world) : world.apply(command);
      });
    }
  } catch (...) {
    if (before) world = std::move(*before);
    throw;
  }
  return outcomes;
}

}  // namespace corrie::serve
