#include "formats/document_outline.hpp"

#include <algorithm>

#include "formats/document.hpp"

namespace corrie {
namespace {

class Scanner {
 public:
  Scanner(std::string_view text, Syntax syntax) : text_(text), json_(syntax == Syntax::json) {}

  std::vector<TomlBlock> run() && {
    skip_blanks();
    if (json_) {
      scan_value({}, true);
      return std::move(blocks_);
    }
    TomlBlock section;
    for (; at_ < text_.size(); skip_blanks()) {
      if (next() == '[') {
        blocks_.push_back(std::move(section));
        section = {.begin = at_};
        skip_any("[");
        section.path = scan_key({});
        skip_any("]");
      } else {
        section.entries.push_back(scan_entry(section.path, true));
      }
      section.end = at_;
    }
    blocks_.push_back(std::move(section));
    return std::move(blocks_);
  }

  std::vector<std::pair<std::size_t, std::size_t>> items(std::size_t bracket) && {
    std::vector<std::pair<std::size_t, std::size_t>> spans;
    go_to(bracket);
    scan_items(']', [&] {
      const std::size_t begin = at_;
      scan_value({}, false);
      spans.emplace_back(begin, at_);
    });
    return spans;
  }

  std::size_t long_key(std::size_t most_parts) && {
    std::size_t dots = 0;  // of which one may be that of the number before it
    for (skip_blanks(); at_ < text_.size(); skip_blanks()) {
      if (next() == '"' || next() == '\'') {
        skip_string();
        continue;
      }
      if (next() == '=' || next() == ',' || next() == ']') dots = 0;
      if (next() == '.' && ++dots > most_parts) return at_;
      go_to(text_.find_first_of("\"'#=,].", at_ + 1));
    }
    return std::string_view::npos;
  }

 private:
  [[nodiscard]] char next() const { return at_ < text_.size() ? text_[at_] : '\0'; }
  [[nodiscard]] bool sees(std::string_view word) const {
    return text_.substr(at_).starts_with(word);
  }
  void go_to(std::size_t offset) { at_ = std::min(offset, text_.size()); }
  void skip_any(std::string_view letters) { go_to(text_.find_first_not_of(letters, at_)); }

  void skip_blanks() {
    for (skip_any(" \t\r\n"); next() == '#' || next() == '/'; skip_any(" \t\r\n")) {
      const std::string_view closer = sees("/*") ? "*/" : "\n";
      go_to(text_.find(closer, at_ + (sees("/*") ? 2 : 1)));
      go_to(at_ + closer.size());
    }
  }

  void skip_string() {
    const char mark = next();
    const std::string triple(3, mark);
    const std::string_view closer = std::string_view(triple).substr(0, sees(triple) ? 3 : 1);
    go_to(at_ + closer.size());
    while (at_ < text_.size() && !sees(closer))
      go_to(at_ + (mark == '"' && next() == '\\' ? 2 : 1));
    skip_any(closer);  // a multi-line string may end in quotes of its own
  }

  KeyPath scan_key(KeyPath path) {
    while (true) {
      skip_blanks();
      const std::size_t begin = at_;
      if (next() == '"' || next() == '\'') {
        skip_string();
        const std::string quoted(text_.substr(begin, at_ - begin));
        Value key = json_ ? parse_json(quoted, "") : parse_toml("key = " + quoted, "")["key"];
        path.push_back(*key.get_if<std::string>());
      } else {
        go_to(text_.find_first_of(" \t.=]", at_));
        path.emplace_back(text_.substr(begin, at_ - begin));
      }
      skip_blanks();
      if (next() != '.') return path;
      ++at_;
    }
  }

  TomlBlock::Entry scan_entry(const KeyPath& within, bool recorded) {
    TomlBlock::Entry entry = {.begin = at_};
    entry.path = scan_key(within);
    skip_any("=:");
    skip_blanks();
    entry.value = at_;
    scan_value(entry.path, recorded);
    entry.end = at_;
    return entry;
  }

  template <class Scan>
  void scan_items(char closer, Scan scan_item) {
    ++at_;
    for (skip_blanks(); at_ < text_.size() && next() != closer; skip_blanks()) {
      if (next() == ',') {
        ++at_;
      } else {
        scan_item();
      }
    }
    go_to(at_ + 1);
  }

  void scan_value(const KeyPath& path, bool recorded) {
    if (next() == '"' || next() == '\'') {
      skip_string();
    } else if (next() == '[') {
      scan_items(']', [&] { scan_value(path, false); });
    } else if (next() == '{') {
      TomlBlock block = {.path = path, .braced = true, .begin = at_};
      scan_items('}', [&] {
        block.entries.push_back(scan_entry(path, recorded));
        skip_blanks();
        block.entries.back().comma = at_;
      });
      block.end = at_;
      if (recorded) blocks_.push_back(std::move(block));
    } else {
      go_to(text_.find_first_of(",]}#/\r\n", at_ + 1));  // a date may hold a space
      at_ = text_.find_last_not_of(" \t", at_ - 1) + 1;
    }
  }

  std::string_view text_;
  bool json_;
  std::size_t at_ = 0;
  std::vector<TomlBlock> blocks_;
};

}  // namespace

std::vector<TomlBlock> outline(std::string_view text, Syntax syntax) {
  return Scanner(text, syntax).run();
}

std::vector<std::pair<std::size_t, std::size_t>> array_items(std::string_view text, Syntax syntax,
                                                             std::size_t begin) {
  return Scanner(text, syntax).items(begin);
}

std::size_t find_long_toml_key(std::string_view text, std::size_t most_parts) {
  return Scanner(text, Syntax::toml).long_key(most_parts);
}

}  // namespace corrie
