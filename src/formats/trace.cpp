// Chrome's Trace Event Format, in its array form: "complete" events, with times in microseconds.
// That form may lack its closing bracket, so the file of a run that was killed still opens. For
// the same reason it is written in place, and not through an OutputFile.
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <iterator>
#include <mutex>
#include <system_error>

#include "core/text.hpp"
#include "corrie/error.hpp"
#include "corrie/profile.hpp"
#include "formats/strings.hpp"
#include "world/state.hpp"

namespace corrie {

class Trace::Writer final : public Tracer {
 public:
  explicit Writer(std::filesystem::path file)
      : file_(std::move(file)), stream_(std::fopen(file_.c_str(), "we")) {
    if (stream_ == nullptr) fail(errno);
    fmt::format_to(std::back_inserter(text_),
                   R"([{{"ph":"M","name":"process_name","pid":{0},"tid":{0},)"
                   R"("args":{{"name":"corrie"}}}})",
                   process_);
    flush(origin_);
  }

  void add(const Slice& slice) override {
    thread_local const pid_t thread = ::gettid();
    const std::lock_guard lock(mutex_);
    if (stream_ == nullptr) return;
    append(slice, thread);
    constexpr std::size_t most_unwritten = 1 << 16;
    constexpr std::chrono::seconds longest_wait(1);
    if (text_.size() > most_unwritten || slice.end - flushed_ > longest_wait) flush(slice.end);
  }

  void close() {
    const std::lock_guard lock(mutex_);
    if (stream_ == nullptr) return;
    text_.append(std::string_view("]\n"));
    flush(Clock::now());
    if (std::fclose(std::exchange(stream_, nullptr)) != 0 && failure_ == 0) failure_ = errno;
  }

  // After close().
  void check() const {
    if (failure_ != 0) fail(failure_);
  }

 private:
  void append(const Slice& slice, pid_t thread) {
    constexpr std::array kinds = {"tick", "stage", "system"};
    const auto out = std::back_inserter(text_);
    const std::int64_t begin = std::chrono::nanoseconds(slice.begin - origin_).count();
    const std::int64_t length = std::chrono::nanoseconds(slice.end - slice.begin).count();
    text_.append(std::string_view(",\n"));
    fmt::format_to(out,
                   R"({{"ph":"X","cat":"{}","name":{},"pid":{},"tid":{},)"
                   R"("ts":{}.{:03},"dur":{}.{:03})",
                   kinds.at(static_cast<std::size_t>(slice.kind)), quote(slice.name), process_,
                   thread, begin / 1000, begin % 1000, length / 1000, length % 1000);
    if (slice.kind != Slice::Kind::stage) {
      const char* const key = slice.kind == Slice::Kind::tick ? "tick" : "realm";
      fmt::format_to(out, R"(,"args":{{"{}":{}}})", key, slice.number);
    }
    text_.push_back('}');
  }

  // A full disk must not stop the world, so it is reported at the end.
  void flush(Clock::time_point now) {
    if (failure_ == 0 && (std::fwrite(text_.data(), 1, text_.size(), stream_) != text_.size() ||
                          std::fflush(stream_) != 0)) {
      failure_ = errno;
    }
    text_.clear();
    flushed_ = now;
  }

  [[noreturn]] void fail(int code) const {
    throw Error(fmt::format("{}: cannot be written: {}", file_.string(),
                            std::generic_category().message(code)));
  }

  std::filesystem::path file_;
  pid_t process_ = ::getpid();
  Clock::time_point origin_ = Clock::now(), flushed_;
  std::mutex mutex_;
  fmt::memory_buffer text_;  // whole events, which wait to be written
  int failure_ = 0;          // the errno of the first
  std::FILE* stream_;
};

// It replaces the file at once, so a slip must not cost a save. A device has no extension.
Trace::Trace(const std::filesystem::path& file) {
  if (const std::string kind = extension_of(file); !kind.empty() && kind != ".json") {
    throw Error(file.string() + ": a trace must end in .json");
  }
  writer_ = std::make_shared<Writer>(file);
}

Trace::~Trace() {
  writer_->close();
}

void Trace::follow(World& world) {
  state_of(world).tracer = writer_;
}

void Trace::finish() {
  writer_->close();
  writer_->check();
}

}  // namespace corrie
