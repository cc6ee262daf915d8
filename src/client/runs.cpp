#include "client/runs.hpp"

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
  std::string runs;
  for (std::size_t at = 0, done = 0; at < after.size();) {
    const std::size_t first = at;
    const std::uint32_t amount = gain(at++);
    if (amount == 0) continue;
    while (at < after.size() && gain(at) == amount) ++at;
    put_varint(runs, first - done);
    put_varint(runs, at - first);
    put_signed(runs, static_cast<std::int32_t>(amount));
    done = at;
  }
  return runs;
}

void add_runs(Words& words, std::string_view runs) {
  for (std::span rest(words); !runs.empty();) {
    const std::uint64_t passed = take_varint(runs);
    const std::uint64_t taken = take_varint(runs);
    const auto amount = static_cast<std::uint32_t>(take_signed(runs));
    expect(passed <= rest.size() && taken <= rest.size() - passed, "the runs of a patch");
    for (std::uint32_t& word : rest.subspan(passed, taken)) word += amount;
    rest = rest.subspan(passed + taken);
  }
}

}  // namespace corrie::wire
