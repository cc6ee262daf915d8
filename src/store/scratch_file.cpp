// It is a plain file, since a database that finds the disk full can no longer be read either, and
// the world could then not be saved elsewhere.
#include "store/scratch_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <map>
#include <mutex>
#include <optional>
#include <system_error>
#include <vector>

#include "core/maths.hpp"
#include "store/codec.hpp"
#include "store/load.hpp"
#include "world/state.hpp"

namespace corrie {
namespace {

// /tmp is often memory, so it is the last resort.
std::string scratch_folder() {
  const char* const given = std::getenv("TMPDIR");
  if (given != nullptr && *given != '\0') return given;
  return ::access("/var/tmp", W_OK) == 0 ? "/var/tmp" : "/tmp";
}

[[noreturn]] void refuse_scratch(const std::string& what) {
  throw Error("cannot be " + what + ": " + std::generic_category().message(errno) +
              "; TMPDIR chooses its folder");
}

class NamelessFile {
 public:
  explicit NamelessFile(const std::string& folder) {
    std::string name = folder + "/corrie-XXXXXX";
    descriptor_ = ::mkostemp(name.data(), O_CLOEXEC);
    if (descriptor_ < 0) refuse_scratch("made");
    ::unlink(name.c_str());
  }
  NamelessFile(const NamelessFile&) = delete;
  NamelessFile& operator=(const NamelessFile&) = delete;
  ~NamelessFile() { ::close(descriptor_); }

  void write(std::string_view bytes, std::size_t offset) const {
    transfer(::pwrite, bytes.data(), bytes.size(), offset, "written");
  }
  [[nodiscard]] std::string read(std::size_t size, std::size_t offset) const {
    std::string bytes(size, '\0');
    transfer(::pread, bytes.data(), size, offset, "read");
    return bytes;
  }

 private:
  void transfer(auto call, auto* bytes, std::size_t size, std::size_t offset,
                const char* what) const {
    for (std::size_t done = 0; done < size;) {
      errno = EIO;  // for a file that ends too soon
      const auto count = call(descriptor_, bytes + done, size - done, offset + done);
      if (count <= 0 && errno != EINTR) refuse_scratch(what);
      if (count > 0) done += count;
    }
  }

  int descriptor_;
};

// A ticket is the number of a slot. One that is dropped is used again, for bytes that nearly fill
// it.
class ScratchFile final : public Vault {
 public:
  Ticket put(std::string_view bytes) override {
    return with_file([&](const NamelessFile& file, Codec& codec) {
      const std::string_view frame = codec.compress(bytes);
      const auto chosen = free_slot(frame.size());
      const Ticket ticket = chosen->second;
      file.write(frame, slots_[ticket].offset);
      slots_[ticket].size = frame.size();
      free_.erase(chosen);
      return ticket;
    });
  }

  std::string get(Ticket ticket) override {
    return with_file([&](const NamelessFile& file, const Codec& codec) {
      return codec.expand(file.read(slots_[ticket].size, slots_[ticket].offset));
    });
  }

  void drop(Ticket ticket) noexcept override {
    const std::lock_guard hold(mutex_);
    free_.emplace(slots_[ticket].room, ticket);
  }

 private:
  static constexpr std::size_t grain = 512;

  struct Slot {
    std::size_t offset, room, size = 0;
  };
  using FreeSlots = std::multimap<std::size_t, Ticket>;  // by room

  FreeSlots::iterator free_slot(std::size_t size) {
    const std::size_t room = divide_up(size, grain) * grain;
    const auto found = free_.lower_bound(room);
    if (found != free_.end() && found->first <= 2 * room) return found;
    slots_.push_back({slots_.empty() ? 0 : slots_.back().offset + slots_.back().room, room});
    return free_.emplace(room, slots_.size() - 1);
  }

  template <class Job>
  std::invoke_result_t<Job, NamelessFile&, Codec&> with_file(const Job& job) {
    const std::lock_guard hold(mutex_);
    return naming("the scratch file of stored columns in " + folder_, [&] {
      if (!codec_) codec_.emplace();
      return job(file_ ? *file_ : file_.emplace(folder_), *codec_);
    });
  }

  std::string folder_ = scratch_folder();
  std::mutex mutex_;  // guards the rest
  std::optional<NamelessFile> file_;
  std::optional<Codec> codec_;
  std::vector<Slot> slots_;
  FreeSlots free_;
};

}  // namespace

std::shared_ptr<Vault> make_scratch_file() {
  return std::make_shared<ScratchFile>();
}

void store_columns_on_disk(World& world) {
  if (!state_of(world).vault) state_of(world).vault = make_scratch_file();
}

}  // namespace corrie
