#include "formats/document_edit.hpp"

#include <algorithm>
#include <span>

#include "core/text.hpp"
#include "corrie/error.hpp"
#include "formats/document.hpp"
#include "formats/output_file.hpp"
#include "formats/strings.hpp"
#include "formats/toml_writer.hpp"

namespace corrie {
namespace {

struct Change {
  KeyPath path;
  const Value* value = nullptr;  // null erases
  const Value* old = nullptr;
};

bool is_table(const Value& value) {
  return value.get_if<Value::Table>() != nullptr;
}

bool is_within(const KeyPath& path, const KeyPath& outer) {
  return path.size() >= outer.size() && std::equal(outer.begin(), outer.end(), path.begin());
}

KeyPath parent_of(const KeyPath& path) {
  return {path.begin(), path.end() - 1};
}

// The JSON is compared for the sake of NaN.
bool differ(const Value& a, const Value& b) {
  return a != b && to_json(a) != to_json(b);
}

// What is added comes before what is erased, which may be the neighbour that it needs.
void find_changes(const Value* old, const Value& wanted, const KeyPath& path,
                  std::vector<Change>& changes) {
  const auto child = [&](const std::string& key) {
    KeyPath longer = path;
    longer.push_back(key);
    return longer;
  };
  if (old != nullptr && is_table(*old) && is_table(wanted)) {
    for (const Value::Member& member : *wanted.get_if<Value::Table>()) {
      find_changes(old->find(member.key), member.value, child(member.key), changes);
    }
    for (const Value::Member& member : *old->get_if<Value::Table>()) {
      if (wanted.find(member.key) == nullptr) changes.push_back({child(member.key)});
    }
  } else if (old == nullptr && path.size() == 1 && is_table(wanted)) {
    const Value nothing = Value::table();  // a new part of the document is written table by table
    find_changes(&nothing, wanted, path, changes);
  } else if (old == nullptr || differ(*old, wanted)) {
    changes.push_back({path, &wanted, old});
  }
}

class Editor {
 public:
  Editor(std::string text, Syntax syntax)
      : text_(std::move(text)),
        syntax_(syntax),
        returns_(text_.find("\r\n") != std::string::npos),
        blocks_(outline(text_, syntax)) {}

  [[nodiscard]] const std::string& text() const { return text_; }

  void apply(const Change& change) {
    if (change.value != nullptr && replace(change)) return;
    if (change.value == nullptr) keep_parent(change.path);
    while (erase_one(change.path)) {
    }
    if (change.value != nullptr) insert(change.path, *change.value);
  }

 private:
  static constexpr std::size_t npos = std::string::npos;

  void splice(std::size_t begin, std::size_t end, std::string_view with) {
    std::string added;
    for (const char letter : with)
      added += letter == '\n' && returns_ ? "\r\n" : std::string{letter};
    text_.replace(begin, end - begin, added);
    blocks_ = outline(text_, syntax_);
  }

  [[nodiscard]] std::size_t line_begin(std::size_t at) const {
    return at == 0 ? 0 : text_.rfind('\n', at - 1) + 1;
  }
  [[nodiscard]] std::size_t line_end(std::size_t at) const {
    const std::size_t feed = text_.find('\n', at);
    return feed == npos ? text_.size() : feed + 1;
  }
  // The first letter of a line that is not a space: a line feed if there is none.
  [[nodiscard]] char first_letter(std::size_t line) const {
    const std::size_t at = text_.find_first_not_of(" \t\r", line);
    return at == npos ? '\n' : text_[at];
  }
  [[nodiscard]] bool begins_line(std::size_t at) const {
    return text_.find_first_not_of(" \t", line_begin(at)) == at;
  }
  [[nodiscard]] std::string indent_of(std::size_t at) const {
    return text_.substr(line_begin(at), at - line_begin(at));
  }

  [[nodiscard]] std::string written(const Value& value) const {
    return syntax_ == Syntax::json ? to_json(value) : toml_value(value);
  }
  [[nodiscard]] std::string written(const TomlBlock& block, const KeyPath& path,
                                    const Value& value) const {
    if (syntax_ == Syntax::json) return quote(path.back()) + ": " + written(value);
    return toml_key(std::span(path).subspan(block.path.size())) + " = " + written(value);
  }

  bool replace(const Change& change) {
    for (const TomlBlock& block : blocks_) {
      const auto entry = std::ranges::find(block.entries, change.path, &TomlBlock::Entry::path);
      if (entry == block.entries.end()) continue;
      rewrite(entry->value, entry->end, change.old, *change.value);
      return true;
    }
    return false;
  }

  // An array that keeps its length is rewritten item by item, so that the comments in it stay.
  void rewrite(std::size_t begin, std::size_t end, const Value* old, const Value& value) {
    const auto* const before = old != nullptr ? old->get_if<Value::Array>() : nullptr;
    const auto* const after = value.get_if<Value::Array>();
    if (before == nullptr || after == nullptr || before->size() != after->size()) {
      return splice(begin, end, written(value));
    }
    const auto spans = array_items(text_, syntax_, begin);
    for (std::size_t at = spans.size(); at-- > 0;) {
      if (!differ(before->at(at), after->at(at))) continue;
      rewrite(spans[at].first, spans[at].second, &before->at(at), after->at(at));
    }
  }

  // A table that TOML only implies would go with its last key, so it is written out in its place.
  void keep_parent(const KeyPath& path) {
    const KeyPath parent = parent_of(path);
    if (parent.size() < 2) return;
    const auto holds_parent = [&](const auto& other) {
      return is_within(other.path, parent) && !is_within(other.path, path);
    };
    for (const TomlBlock& block : blocks_) {
      if (holds_parent(block) || std::ranges::any_of(block.entries, holds_parent)) return;
    }
    for (const TomlBlock& block : blocks_) {
      if (is_within(block.path, path)) {
        if (block.braced) continue;
        return splice(block.begin, block.end,
                      std::string("[").append(toml_key(parent)).append("]"));
      }
      for (const TomlBlock::Entry& entry : block.entries) {
        if (!is_within(entry.path, path)) continue;
        return splice(entry.begin, entry.end, written(block, parent, Value::table()));
      }
    }
  }

  // Erases one section or entry that lies within the path, if there is one.
  bool erase_one(const KeyPath& path) {
    for (const TomlBlock& block : blocks_) {
      if (is_within(block.path, path)) {
        if (block.braced) continue;
        erase_section(block);
        return true;
      }
      for (std::size_t at = 0; at < block.entries.size(); ++at) {
        if (!is_within(block.entries[at].path, path)) continue;
        erase_entry(block, at);
        return true;
      }
    }
    return false;
  }

  // The comments above it stay, since they may be about more than this.
  void erase_section(const TomlBlock& block) {
    std::size_t begin = line_begin(block.begin);
    const std::size_t end = line_end(block.end);
    const bool two_gaps =
        begin > 0 && first_letter(line_begin(begin - 1)) == '\n' && first_letter(end) == '\n';
    if (two_gaps) begin = line_begin(begin - 1);
    splice(begin, end, "");
  }

  void erase_entry(const TomlBlock& block, std::size_t at) {
    const TomlBlock::Entry& entry = block.entries[at];
    if (!block.braced) return splice(line_begin(entry.begin), line_end(entry.end), "");
    // The comma after it goes too, or for the last the one before. Comments round about stay.
    if (at + 1 < block.entries.size()) {
      return splice(entry.begin, text_.find_first_not_of(" \t\r\n", entry.comma + 1), "");
    }
    const std::size_t before = at > 0 ? block.entries[at - 1].comma : block.begin;
    if (at == 0 && is_blank(before + 1, entry.begin) && is_blank(entry.end, block.end - 1)) {
      return splice(before + 1, block.end - 1, "");
    }
    if (at == 0) return splice(entry.begin, entry.end, "");
    if (!is_blank(before + 1, entry.begin) && begins_line(entry.begin) &&
        first_letter(entry.end) == '\n') {
      text_.erase(line_begin(entry.begin), line_end(entry.end) - line_begin(entry.begin));
      return splice(before, before + 1, "");
    }
    text_.erase(entry.begin, entry.end - entry.begin);
    splice(before, is_blank(before + 1, entry.begin) ? entry.begin : before + 1, "");
  }

  [[nodiscard]] bool is_blank(std::size_t begin, std::size_t end) const {
    return text_.find_first_not_of(" \t\r\n", begin) >= end;
  }

  void insert(const KeyPath& path, const Value& value) {
    const KeyPath parent = parent_of(path);
    for (auto block = blocks_.rbegin(); block != blocks_.rend(); ++block) {
      if (!is_within(parent, block->path)) continue;
      const auto sibling =
          std::find_if(block->entries.rbegin(), block->entries.rend(), [&](const auto& entry) {
            return entry.path.size() > parent.size() && is_within(entry.path, parent);
          });
      if (sibling != block->entries.rend()) return insert_after(*block, *sibling, path, value);
    }
    const auto own = std::ranges::find(blocks_, parent, &TomlBlock::path);
    if (own != blocks_.end() && own->braced) {
      const std::string entry = written(*own, path, value);
      return splice(own->begin + 1, own->begin + 1,
                    syntax_ == Syntax::json ? entry : " " + entry + " ");
    }
    if (own != blocks_.end() && (parent.size() > 1 || !is_table(value))) {
      return insert_lines(line_end(own->end), written(*own, path, value) + "\n");
    }
    const bool in_braces = std::ranges::any_of(blocks_, [&](const TomlBlock& block) {
      return block.braced && is_within(path, block.path);
    });
    if (in_braces) return insert(parent, {{path.back(), value}});
    if (is_table(value) && parent.size() < 2) return insert_section(path, value);
    insert_section(parent, {{path.back(), value}});
  }

  void insert_after(const TomlBlock& block, const TomlBlock::Entry& sibling, const KeyPath& path,
                    const Value& value) {
    const std::string entry = written(block, path, value);
    if (!block.braced) {
      return insert_lines(line_end(sibling.end), indent_of(sibling.begin) + entry + "\n");
    }
    const std::size_t at = past_remarks(sibling.end);
    std::string gap = " ";
    if (begins_line(sibling.begin) || (at > sibling.end && first_letter(at) == '\n')) {
      gap = '\n' + indent_of(text_.find_first_not_of(" \t", line_begin(sibling.begin)));
    }
    text_.insert(sibling.end, 1, ',');
    splice(at + 1, at + 1, gap + entry);
  }

  // The end of any JSON comments that follow on the same line.
  [[nodiscard]] std::size_t past_remarks(std::size_t at) const {
    while (first_letter(at) == '/') {
      at = text_.find('/', at);
      at = text_[at + 1] == '*' ? text_.find("*/", at + 2) + 2 : text_.find_first_of("\r\n", at);
    }
    return at;
  }

  // After the last of its nearest kin, or else at the end.
  void insert_section(const KeyPath& path, const Value& table) {
    std::size_t at = text_.size();
    std::ptrdiff_t nearest = 1;
    for (const TomlBlock& block : blocks_) {
      const auto shared = std::ranges::mismatch(path, block.path).in1 - path.begin();
      if (block.braced || shared < nearest) continue;
      nearest = shared;
      at = line_end(block.end);
    }
    std::size_t past_comments = at;
    while (first_letter(past_comments) == '#') past_comments = line_end(past_comments);
    if (first_letter(past_comments) == '\n') at = past_comments;
    insert_lines(at, std::string(at > 0 ? 1 : 0, '\n').append(toml_section(path, table)));
  }

  void insert_lines(std::size_t at, const std::string& lines) {
    splice(at, at, at > 0 && text_[at - 1] != '\n' ? "\n" + lines : lines);
  }

  std::string text_;
  Syntax syntax_;
  bool returns_;
  std::vector<TomlBlock> blocks_;
};

}  // namespace

std::string edited(std::string text, Syntax syntax, const Value& wanted, const std::string& name) {
  const auto parse = syntax == Syntax::json ? parse_json : parse_toml;
  Value old = parse(text, name);
  Editor editor(std::move(text), syntax);
  // A table that TOML only implied goes with its last key, and a further round brings it back.
  constexpr int rounds = 3;
  for (int round = 0; round < rounds; ++round) {
    std::vector<Change> changes;
    find_changes(&old, wanted, {}, changes);
    if (changes.empty()) return editor.text();
    for (const Change& change : changes) editor.apply(change);
    try {
      old = parse(editor.text(), name);
    } catch (const Error&) {
      break;
    }
  }
  throw Error(name + ": this change does not fit the file's layout; make it by hand");
}

void edit_document(const std::filesystem::path& file, const Value& wanted) {
  DocumentText document(file);
  const Syntax syntax = extension_of(file) == ".json" ? Syntax::json : Syntax::toml;
  document.text = edited(std::move(document.text), syntax, wanted, file.string());
  write_text_file(file, document.bytes());
}

}  // namespace corrie
