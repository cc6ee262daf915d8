#include "keeper.hpp"

#include <array>
#include <atomic>
#include <csignal>
#include <utility>

#include "commands.hpp"
#include "corrie/error.hpp"

namespace corrie::cli {
namespace {

constexpr std::array stopping_signals = {SIGINT, SIGTERM, SIGHUP};

// A signal's handler can reach nothing but a global.
std::atomic<bool> asked_to_stop = false;

void on_signal(int number) {
  asked_to_stop = true;
  if (number == SIGINT) std::signal(SIGINT, SIG_DFL);
}

}  // namespace

Keeper::Keeper(const std::string& file, std::uint64_t autosave_ticks)
    : file_(file), autosave_ticks_(autosave_ticks) {
  for (const int number : stopping_signals) {
    const bool ignored = std::signal(number, on_signal) == SIG_IGN;
    if (ignored && number == SIGHUP) std::signal(SIGHUP, SIG_IGN);  // as under nohup
  }
}

Keeper::~Keeper() {
  for (const int number : stopping_signals) {
    if (std::signal(number, SIG_IGN) != SIG_IGN) std::signal(number, SIG_DFL);
  }
}

bool Keeper::interrupted() {
  return asked_to_stop;
}

void Keeper::autosave(const World& world, std::uint64_t done) {
  if (autosave_ticks_ == 0 || done % autosave_ticks_ != 0) return;
  try {
    file_.save_in_background(world);
  } catch (const Error& error) {
    if (!std::exchange(warned_, true)) {
      tell("warning", std::string("an autosave failed, and the run goes on: ") + error.what());
    }
  }
}

}  // namespace corrie::cli
