#include "client/runs.hpp"

#include <utility>

#include "client/messages.hpp"

namespace corrie::wire {

std::uint64_t take_varint(std::string_view& bytes) {
  std::uint64_t number = 0;
  for (int shift = 0;; shift += 7) {
    expect(!bytes.empty() && shift < 64, "a varint");
    const auto byte = static_cast<std::uint8_t>(bytes.front());
    bytes.remove_prefix(1);
    number |= std::uint64_t{byte & 0x7fU} << shift;
    if (byte < 0x80) return number;
  }
}

std::int64_t take_signed(std::string_view& bytes) {
  const std::uint64_t folded = take_varint(bytes);
  return static_cast<std::int64_t>(folded >> 1 ^ -(folded & 1));
}

std::string runs_between(std::span<const std::uint32_t> before,
                         std::span<const std::uint32_t> after) {
  const auto gain = [&](std::size_t at) {
    return after[at] - (at < before.size() ? before[at] : 0);
  };
  // A run costs two bytes to begin, so two small amounts are best left among their neighbours.
  const auto repeats = [&](std::size_t at) {
    if (at + 2 >= after.size() || gain(at) != gain(at + 1)) return false;
    constexpr std::uint32_t small = 1 << 13;  // either way from zero, it takes two bytes at most
    return gain(at) == gain(at + 2) || gain(at) + small >= 2 * small;
  };
  std::string runs;
  for (std::size_t at = 0, done = 0; at < after.size();) {
    const std::size_t first = at++;
    if (gain(first) == 0) continue;
    const bool alike = repeats(first);
    while (at < after.size() && (alike ? gain(at) == gain(first) : !repeats(at))) ++at;
    const auto count = static_cast<std::int64_t>(at - first);
    put_varint(runs, first - std::exchange(done, at));
    put_signed(runs, alike ? count : -count);
    for (std::size_t each = first; each < (alike ? first + 1 : at); ++each) {
      put_signed(runs, static_cast<std::int32_t>(gain(each)));
    }
  }
  return runs;
}

void add_runs(Words& words, std::string_view runs) {
  for (std::span rest(words); !runs.empty();) {
    const std::uint64_t passed = take_varint(runs);
    const std::int64_t count = take_signed(runs);
    const std::uint64_t taken = count < 0 ? -static_cast<std::uint64_t>(count) : count;
    expect(passed <= rest.size() && taken <= rest.size() - passed, "the runs of a patch");
    const std::int64_t common = count < 0 ? 0 : take_signed(runs);
    for (std::uint32_t& word : rest.subspan(passed, taken)) {
      word += count < 0 ? take_signed(runs) : common;
    }
    rest = rest.subspan(passed + taken);
  }
}

}  // namespace corrie::wire
