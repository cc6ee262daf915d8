// Where the slices of a profile go. The simulation knows nothing of files, so Trace implements it.
#pragma once

#include <chrono>
#include <cstdint>
#include <string_view>

namespace corrie {

class Tracer {
 public:
  using Clock = std::chrono::steady_clock;

  // What the calling thread did from `begin` to `end`.
  struct Slice {
    enum class Kind : std::uint8_t { tick, stage, system };

    Kind kind = Kind::stage;
    std::string_view name;
    Clock::time_point begin, end;
    std::uint64_t number = 0;  // of a tick, or of a system's realm
  };

  virtual ~Tracer() = default;
  // For any thread.
  virtual void add(const Slice& slice) = 0;
};

// Adds a slice that lasts as long as it does, even if that is ended by an exception.
class TracedScope {
 public:
  TracedScope(Tracer& tracer, Tracer::Slice::Kind kind, std::string_view name, std::uint64_t number)
      : tracer_(&tracer), slice_{kind, name, Tracer::Clock::now(), {}, number} {}
  TracedScope(const TracedScope&) = delete;
  TracedScope& operator=(const TracedScope&) = delete;
  ~TracedScope() {
    slice_.end = Tracer::Clock::now();
    tracer_->add(slice_);
  }

 private:
  Tracer* tracer_;
  Tracer::Slice slice_;
};

}  // namespace corrie
