#include "formats/document_edit.hpp"

#include <gmock/gmock.h>

#include <map>

#include "core/random.hpp"
#include "formats/document.hpp"

namespace corrie {
namespace {

std::string with(const std::string& text, const Value& changes, Syntax syntax = Syntax::toml) {
  Value wanted = (syntax == Syntax::json ? parse_json : parse_toml)(text, "a");
  overlay(wanted, {{"flavours", changes}});
  return edited(text, syntax, wanted, "a");
}

TEST(DocumentEdit, ChangesOnlyTheValueThatDiffers) {
  EXPECT_EQ(with("[flavours.a]  # A\r\nhealth={current=0x10,max =2}   # é\r\n",
                 {{"a", {{"health", {{"max", 3.5}}}, {"tag", true}}}}),
            "[flavours.a]  # A\r\nhealth={current=0x10,max =3.5}   # é\r\ntag = true\r\n");
}

TEST(DocumentEdit, WritesANewKeyAsItsNeighboursAreWritten) {
  const Value b = {{"b", {{"x", 2}}}};
  EXPECT_EQ(with("[flavours.a]\nx = 1\n# y = 2\n\n# Go\n[[do]]\n", b),
            "[flavours.a]\nx = 1\n# y = 2\n\n[flavours.b]\nx = 2\n\n# Go\n[[do]]\n");
  EXPECT_EQ(with("[flavours]\n  a = { x = 1 }", b),
            "[flavours]\n  a = { x = 1 }\n  b = { x = 2 }\n");
  EXPECT_EQ(with("flavours.a.x = 1\n", {{"a", {{"y", 2}}}}),
            "flavours.a.x = 1\nflavours.a.y = 2\n");
  EXPECT_EQ(with("# Empty\n", b), "# Empty\n\n[flavours.b]\nx = 2\n");
  EXPECT_EQ(with("{\n  \"do\": [] // none\n}", b, Syntax::json),
            "{\n  \"do\": [], // none\n  \"flavours\": {\"b\": {\"x\": 2}}\n}");
}

// Every leaf by its path, which is a form that the order of keys does not reach.
void flatten(const Value& value, const std::string& path,
             std::map<std::string, std::string>& into) {
  const auto* members = value.get_if<Value::Table>();
  if (members == nullptr || members->empty()) {
    if (path != "/flavours") into[path] = to_json(value);
    return;
  }
  for (const Value::Member& member : *members) flatten(member.value, path + "/" + member.key, into);
}

void mutate(Value& table, std::uint64_t seed) {
  const std::array<const char*, 6> keys = {"a", "b", "health", "x", "o.d \"d\"", "items"};
  const std::array<Value, 5> values = {
      Value::table(), {{"x", {{"a", 1}}}}, "}#\n\x7f'", 0.5, Value::array({1, {{"a", 2}}})};
  const char* const key = keys.at(random_bits(seed, 0) % keys.size());
  const Value* const old = table.find(key);
  if (old != nullptr && old->get_if<Value::Table>() != nullptr && random_bits(seed, 1) % 4 != 0) {
    mutate(table[key], random_bits(seed, 2));
  } else if (random_bits(seed, 3) % 2 == 0) {
    table[key] = values.at(random_bits(seed, 4) % values.size());
  } else {
    std::erase_if(*table.get_if<Value::Table>(),
                  [&](const auto& entry) { return entry.key == key; });
  }
}

TEST(DocumentEdit, RandomEditsOfEveryLayoutReadBackAsWanted) {
  const std::vector<std::pair<Syntax, std::string>> documents = {
      {Syntax::toml, R"(# keep
[flavours.a.health]
x = """
[flavours.b] \""" = ""\"""""
[[do]]
when = 1979-05-27 07:32:00
[ flavours . 'b' ]
health.x = [ 1, # ]
  { a = '}' }, ]
health."a" = '''it's'''
[[flavours.b.items]]
x = 1
[[flavours.b.items]]
x = 2
[flavours.x.b.health])"},
      {Syntax::toml, "# keep\r\n[flavours]\r\na.x = 1\r\nb = {x.a = 1, x.b = {}, a = ''}\r\n"},
      {Syntax::toml, "flavours = { a = { x = 1 }, b = {} } # keep"},
      {Syntax::json, R"(/* keep */ {"flavours": {
        "a": {"x": 1 /* , */, "b": "\\"}, // }
        "\u0062": { /* keep */ "health": {}}, "x": {}}})"},
  };
  for (const auto& [syntax, original] : documents) {
    const auto parse = syntax == Syntax::json ? parse_json : parse_toml;
    for (std::uint64_t seed = 0; seed < 200; ++seed) {
      std::string text = original;
      for (int edit = 0; edit < 8; ++edit) {
        Value wanted = parse(text, "a");
        if (wanted["flavours"].is_null()) wanted["flavours"] = Value::table();
        mutate(wanted["flavours"], random_bits(seed, edit));
        SCOPED_TRACE(text + "\nto " + to_json(wanted));
        ASSERT_NO_THROW(text = edited(text, syntax, wanted, "a"));
        std::map<std::string, std::string> found, expected;
        flatten(parse(text, "a"), "", found);
        flatten(wanted, "", expected);
        found.erase("");
        ASSERT_EQ(found, expected);
        ASSERT_THAT(text, testing::HasSubstr("keep"));
      }
    }
  }
}

}  // namespace
}  // namespace corrie
