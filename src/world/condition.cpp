#include "world/condition.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <compare>

#include "core/description.hpp"
#include "world/operand.hpp"

namespace corrie {
namespace {

using Kind = Operand::Kind;
using Scalar = Operand::Scalar;

constexpr std::size_t longest_condition = 4096;
constexpr int deepest_nesting = 64;

struct Comparison {
  std::string_view sign;
  bool less, equal, greater;  // where it holds
};

// The longer of two that begin alike comes first.
constexpr auto comparisons = std::to_array<Comparison>({
    {"==", false, true, false},
    {"!=", true, false, true},
    {"<>", true, false, true},
    {"<=", true, true, false},
    {">=", false, true, true},
    {"=", false, true, false},
    {"<", true, false, false},
    {">", false, false, true},
});

std::string_view kind_name(const Operand& operand) {
  constexpr std::array names = {"true or false", "a number", "text", "a whole table or list"};
  return names.at(static_cast<std::size_t>(operand.kind));
}

Operand constant(Kind kind, const Scalar& value) {
  Operand operand = {kind, [value](Entity) { return value; }};
  if (kind == Kind::text) operand.literal = std::get<std::string>(value);
  return operand;
}

Operand from_condition(Condition holds) {
  return {Kind::truth, [holds = std::move(holds)](Entity entity) { return holds(entity); }};
}

class Parser {
 public:
  Parser(std::string_view text, const Rows& rows) : text_(text), rest_(text), rows_(&rows) {}

  Condition whole() {
    Condition holds = truth(any_of());
    if (!rest().empty()) expected("\"and\", \"or\" or the end");
    return holds;
  }

 private:
  std::string_view rest() {
    rest_.remove_prefix(std::min(rest_.size(), rest_.find_first_not_of(" \t\r\n")));
    return rest_;
  }
  std::string_view next_word() {
    std::size_t length = 0;
    while (length < rest().size() && is_identifier(rest_.substr(0, length + 1))) ++length;
    return rest_.substr(0, length);
  }
  bool take(std::string_view sign) {
    if (!rest().starts_with(sign)) return false;
    rest_.remove_prefix(sign.size());
    return true;
  }
  bool take_word(std::string_view lower, std::string_view upper) {
    const std::string_view word = next_word();
    return (word == lower || word == upper) && take(word);
  }
  [[noreturn]] void expected(std::string_view what) {
    const std::size_t column = text_.size() - rest().size() + 1;
    throw Error(rest_.empty() ? fmt::format("expected {} at the end", what)
                              : fmt::format("expected {} at character {}", what, column));
  }
  template <class Parse>
  Operand nested(Parse parse) {
    if (++depth_ > deepest_nesting) throw Error("it is nested too deeply");
    Operand inner = (this->*parse)();
    --depth_;
    return inner;
  }

  // A component's bare name asks whether the row has it.
  static Condition truth(Operand operand) {
    if (operand.kind == Kind::truth) {
      return [value = std::move(operand.value)](Entity entity) {
        return value(entity) == Scalar(true);
      };
    }
    if (operand.present) return operand.present;
    throw Error(
        fmt::format("{} is not a condition; compare it with something", kind_name(operand)));
  }

  Operand any_of() {
    Operand left = all_of();
    while (take("||") || take_word("or", "OR")) {
      left = from_condition([a = truth(std::move(left)), b = truth(all_of())](Entity entity) {
        return a(entity) || b(entity);
      });
    }
    return left;
  }

  Operand all_of() {
    Operand left = negation();
    while (take("&&") || take_word("and", "AND")) {
      left = from_condition([a = truth(std::move(left)), b = truth(negation())](Entity entity) {
        return a(entity) && b(entity);
      });
    }
    return left;
  }

  Operand negation() {
    if (!take("!") && !take_word("not", "NOT")) return comparison();
    return from_condition(
        [holds = truth(nested(&Parser::negation))](Entity entity) { return !holds(entity); });
  }

  Operand comparison() {
    Operand left = sum();
    const auto* const found = std::ranges::find_if(
        comparisons, [&](const Comparison& known) { return take(known.sign); });
    if (found == comparisons.end()) return left;
    Operand right = left.kind == Kind::text && !left.literal ? word_or_sum() : sum();
    if (left.kind != right.kind || left.kind == Kind::compound) {
      throw Error(fmt::format("{} cannot be compared with {}", kind_name(left), kind_name(right)));
    }
    if (found->less == found->greater) {
      check_choice(left, right);
      check_choice(right, left);
    }
    return from_condition(
        [found, a = std::move(left.value), b = std::move(right.value)](Entity entity) {
          const Scalar first = a(entity);
          const Scalar second = b(entity);
          if (first.index() == 0 || second.index() == 0) return false;
          const std::partial_ordering order = first <=> second;
          return order < 0 ? found->less : order > 0 ? found->greater : order == 0 && found->equal;
        });
  }

  static void check_choice(const Operand& field, const Operand& given) {
    if (!field.choices || !given.literal || given.literal->empty()) return;
    if (std::ranges::count(*field.choices, *given.literal) > 0) return;
    throw Error(fmt::format("unknown name {}{}", quote(*given.literal),
                            suggestion(*given.literal, *field.choices)));
  }

  // A shell takes the quotes off flavour=="cow", so a lone word after text is text.
  Operand word_or_sum() {
    const std::size_t name_length = next_word().size();
    const std::string_view after = rest_.substr(name_length);
    const bool is_path = name_length > 0 && (after.starts_with('.') || after.starts_with('['));
    const std::string_view word = rest_.substr(0, rest_.find_first_of(" \t\r\n()&|<>=!'\""));
    if (word.empty() || is_path) return sum();
    take(word);
    return constant(Kind::text, std::string(word));
  }

  template <class Operation>
  static Operand arithmetic(Operand left, Operand right, Operation operation) {
    for (const Operand* side : {&left, &right}) {
      if (side->kind == Kind::number) continue;
      throw Error(fmt::format("arithmetic needs numbers, not {}", kind_name(*side)));
    }
    return {Kind::number,
            [=, a = std::move(left.value), b = std::move(right.value)](Entity entity) {
              const Scalar first = a(entity);
              const Scalar second = b(entity);
              if (first.index() == 0 || second.index() == 0) return Scalar();
              return Scalar(operation(std::get<double>(first), std::get<double>(second)));
            }};
  }

  template <class First, class Second>
  Operand chain(Operand (Parser::*parse)(), std::string_view first, std::string_view second) {
    Operand left = (this->*parse)();
    while (true) {
      if (take(first)) {
        left = arithmetic(std::move(left), (this->*parse)(), First());
      } else if (take(second)) {
        left = arithmetic(std::move(left), (this->*parse)(), Second());
      } else {
        return left;
      }
    }
  }
  Operand sum() { return chain<std::plus<>, std::minus<>>(&Parser::product, "+", "-"); }
  Operand product() { return chain<std::multiplies<>, std::divides<>>(&Parser::unary, "*", "/"); }

  Operand unary() {
    if (take("-"))
      return arithmetic(constant(Kind::number, 0.0), nested(&Parser::unary), std::minus());
    if (take("(")) {
      Operand inner = nested(&Parser::any_of);
      if (!take(")")) expected("\")\"");
      return inner;
    }
    if (rest_.starts_with('"') || rest_.starts_with('\'')) return quoted();
    if (take_word("true", "TRUE")) return constant(Kind::truth, true);
    if (take_word("false", "FALSE")) return constant(Kind::truth, false);
    if (!next_word().empty()) return path();
    return constant(Kind::number, number<double>("a number, text or a field"));
  }

  template <class T>
  T number(std::string_view what) {
    T value{};
    const std::string_view digits = rest();
    const auto result = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    if (result.ec != std::errc()) expected(what);
    rest_.remove_prefix(result.ptr - digits.data());
    return value;
  }

  // A backslash keeps the next character as it is.
  Operand quoted() {
    const std::string_view mark = rest_.substr(0, 1);
    std::string text;
    for (rest_.remove_prefix(1); !rest_.starts_with(mark); rest_.remove_prefix(1)) {
      if (rest_.starts_with('\\')) rest_.remove_prefix(1);
      if (rest_.empty()) expected("a closing quote");
      text += rest_.front();
    }
    rest_.remove_prefix(1);
    return constant(Kind::text, text);
  }

  Operand path() {
    const auto name = [&] {
      const std::string_view word = next_word();
      if (word.empty()) expected("the name of a field");
      take(word);
      return word;
    };
    const std::string_view root = name();
    std::vector<PathStep> steps;
    while (true) {
      if (take(".")) {
        steps.emplace_back(name());
      } else if (take("[")) {
        steps.emplace_back(number<std::size_t>("an index"));
        if (!take("]")) expected("\"]\"");
      } else {
        return field_operand(root, steps, *rows_);
      }
    }
  }

  std::string_view text_, rest_;
  const Rows* rows_;
  int depth_ = 0;
};

}  // namespace

Condition parse_condition(std::string_view text, const Rows& rows) {
  if (text.find_first_not_of(" \t\r\n") == std::string_view::npos)
    return [](Entity) { return true; };
  if (text.size() > longest_condition) {
    throw Error(fmt::format("a condition is at most {} bytes long", longest_condition));
  }
  try {
    return Parser(text, rows).whole();
  } catch (const Error& error) {
    throw Error(fmt::format("in the condition `{}`: {}", text, error.what()));
  }
}

}  // namespace corrie
