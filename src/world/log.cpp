#include "world/log.hpp"

#include <algorithm>

#include "core/archive.hpp"
#include "core/binary.hpp"
#include "core/maths.hpp"

namespace corrie {

void Log::add(const Entry& entry) {
  if (end_++ % page_entries == 0) pages_.push_back(make_page<Entries>());
  if (entry.kind == Kind::command) ++commands_;
  std::string& bytes = pages_.back().write().bytes;
  const std::size_t before = bytes.size();
  encode(Value::array({entry.tick, static_cast<int>(entry.kind), entry.value}), bytes);
  bytes_ += bytes.size() - before;
  if (end_ % page_entries == 0) bytes.shrink_to_fit();
}

void Log::forget(const Log& earlier) {
  const std::size_t whole = earlier.end_ / page_entries;
  pages_.erase(pages_.begin(), pages_.begin() + static_cast<std::ptrdiff_t>(whole));
  begin_ = earlier.end_ % page_entries;
  end_ -= whole * page_entries;
  commands_ -= earlier.commands_;
  bytes_ -= earlier.bytes_;
  if (begin_ == 0) return;
  pages_[0] =
      make_page<Entries>(Entries{pages_[0]->bytes.substr(earlier.pages_.back()->bytes.size())});
}

void Log::for_each(std::size_t first, FunctionRef<bool(const Entry&)> visit) const {
  std::string_view bytes;
  first += begin_;
  for (std::size_t at = std::max(begin_, first - first % page_entries); at < end_; ++at) {
    if (at == begin_ || at % page_entries == 0) bytes = pages_[at / page_entries]->bytes;
    const Value packed = decode_value(bytes);
    if (at < first) continue;
    const std::vector<Reader> parts = Reader(packed, "an entry of the log").items(3);
    const auto kind = static_cast<Kind>(parts[1].integer(0, static_cast<int>(Kind::check)));
    if (!visit({static_cast<std::uint64_t>(parts[0].integer(0)), kind, parts[2].value()})) return;
  }
}

Value Log::save(Saver& saver) const {
  return saver.keep([&]() -> Value {
    Value::Array pages;
    for (const Page<Entries>& page : pages_) {
      pages.push_back(saver.keep("log", page.hash(), [&] { return Value(page->bytes); }));
    }
    Value index = {{"entries", size()}, {"commands", commands_}, {"pages", std::move(pages)}};
    if (begin_ > 0) index["forgotten"] = begin_;
    return index;
  });
}

Log Log::load(const Reader& link, const Loader& loader) {
  return loader.load(link, [&](const Reader& index) {
    constexpr std::int64_t longest = std::int64_t{1} << 53;
    Log log;
    if (const auto lost = index.find("forgotten")) log.begin_ = lost->integer(0, page_entries - 1);
    log.end_ = log.begin_ + index["entries"].integer(0, longest);
    log.commands_ = index["commands"].integer(0, longest);
    for (const Reader& page : index["pages"].items(divide_up(log.end_, page_entries))) {
      log.pages_.push_back(loader.load(
          page, [](const Reader& bytes) { return make_page<Entries>(Entries{bytes.string()}); }));
      log.bytes_ += log.pages_.back()->bytes.size();
    }
    return log;
  });
}

}  // namespace corrie
