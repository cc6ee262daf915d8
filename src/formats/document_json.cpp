#include <nlohmann/json.hpp>

#include <cstddef>
#include <iterator>
#include <memory>
#include <set>

#include "core/reader.hpp"
#include "formats/decimal_comma.hpp"
#include "formats/document.hpp"

namespace corrie {
namespace {

using Json = nlohmann::json;

// The parser does not say where a value is, so its input keeps count. It reads one letter beyond a
// number, which may be a line's end: only what is not blank moves the place.
class CountingIterator {
 public:
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  CountingIterator(const char* at, SourcePlace& place) : at_(at), place_(&place) {}

  reference operator*() const { return *at_; }
  CountingIterator& operator++() {
    if (*at_ == '\n') ++line_;
    if (static_cast<unsigned char>(*at_++) > ' ') place_->line = line_;
    return *this;
  }
  bool operator==(const CountingIterator& other) const { return at_ == other.at_; }

 private:
  const char* at_;
  SourcePlace* place_;
  int line_ = 1;
};

class Builder final : public Json::json_sax_t {
 public:
  Builder(std::string_view text, const SourcePlace& place) : text_(text), place_(place) {}

  Value result() && { return std::move(root_); }

  bool null() override { return add({}); }
  bool boolean(bool flag) override { return add(flag); }
  bool number_integer(number_integer_t whole) override { return add(whole); }
  bool number_unsigned(number_unsigned_t whole) override { return add(whole); }
  bool number_float(number_float_t number, const string_t& /*text*/) override {
    return add(number);
  }
  bool string(string_t& text) override { return add(std::move(text)); }
  bool binary(binary_t& /*bytes*/) override { return false; }  // text never holds one
  bool start_array(std::size_t /*size*/) override { return open(Value::array()); }
  bool start_object(std::size_t /*size*/) override { return open(Value::table()); }
  bool end_array() override { return close(); }
  bool end_object() override { return close(); }

  bool key(string_t& name) override {
    if (!open_.back().keys.insert(name).second) fail_at(place_, quote(name) + " is given twice");
    Value::Table& members = *open_.back().value->get_if<Value::Table>();
    members.push_back({std::move(name), Value()});
    members.back().value.set_place(place_);
    return true;
  }

  bool parse_error(std::size_t /*at*/, const std::string& /*token*/,
                   const Json::exception& error) override {
    // "[json.exception.NAME] parse error at PLACE: syntax error while parsing PART - CAUSE"
    std::string cause = error.what();
    const std::size_t dash = cause.find(" - ");
    cause.erase(0, dash != std::string::npos ? dash + 3 : cause.find("] ") + 2);
    constexpr std::size_t longest = 200;
    fail_at(place_, "not valid JSON: " +
                        cause.substr(0, longest).append(decimal_comma_advice(text_, place_.line)));
  }

 private:
  struct Open {
    Value* value;
    std::set<std::string> keys;
  };

  // Where the next value goes. A member has the place of its key.
  Value& slot() {
    Value* next = &root_;
    if (!open_.empty()) {
      if (auto* members = open_.back().value->get_if<Value::Table>()) return members->back().value;
      next = &open_.back().value->get_if<Value::Array>()->emplace_back();
    }
    next->set_place(place_);
    return *next;
  }

  Value& store(Value value) {
    Value& target = slot();
    value.set_place(target.place());
    return target = std::move(value);
  }

  bool add(Value value) {
    store(std::move(value));
    return true;
  }

  bool open(Value empty) {
    if (open_.size() == max_document_depth) {
      fail_at(place_, "tables and arrays are nested too deeply");
    }
    open_.push_back({&store(std::move(empty))});
    return true;
  }

  bool close() {
    open_.pop_back();
    return true;
  }

  std::string_view text_;
  const SourcePlace& place_;
  Value root_;
  std::vector<Open> open_;
};

}  // namespace

Value parse_json(std::string_view text, const std::string& name) {
  SourcePlace place = {std::make_shared<std::string>(name), 1};
  Builder builder(text, place);
  Json::sax_parse(CountingIterator(text.data(), place),
                  CountingIterator(text.data() + text.size(), place), &builder,
                  Json::input_format_t::json, /*strict=*/true, /*ignore_comments=*/true);
  return std::move(builder).result();
}

}  // namespace corrie
