#include "world/log.hpp"

#include "core/archive.hpp"
#include "core/binary.hpp"
#include "core/maths.hpp"

namespace corrie {

void Log::add(const Entry& entry) {
  if (size_++ % page_entries == 0) pages_.push_back(make_page<Entries>());
  if (entry.kind == Kind::command) ++commands_;
  encode(Value::array({entry.tick, static_cast<int>(entry.kind), entry.value}),
         pages_.back().write().bytes);
}

void Log::for_each(std::size_t first, FunctionRef<bool(const Entry&)> visit) const {
  std::string_view bytes;
  for (std::size_t at = first - first % page_entries; at < size_; ++at) {
    if (at % page_entries == 0) bytes = pages_[at / page_entries]->bytes;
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
    return {{"entries", size_}, {"commands", commands_}, {"pages", std::move(pages)}};
  });
}

Log Log::load(const Reader& link, const Loader& loader) {
  return loader.load(link, [&](const Reader& index) {
    constexpr std::int64_t longest = std::int64_t{1} << 53;
    Log log;
    log.size_ = index["entries"].integer(0, longest);
    log.commands_ = index["commands"].integer(0, longest);
    for (const Reader& page : index["pages"].items(divide_up(log.size_, page_entries))) {
      log.pages_.push_back(loader.load(
          page, [](const Reader& bytes) { return make_page<Entries>(Entries{bytes.string()}); }));
    }
    return log;
  });
}

}  // namespace corrie
