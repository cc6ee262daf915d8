#include "server/documents.hpp"

#include "formats/document.hpp"

namespace corrie::serve {

// The file describes each route once, and marks those that a fork has too.
std::string openapi_document() {
  constexpr std::string_view text =
#include "openapi.json.inc"
      ;
  Value document = parse_json(text, "openapi.json");
  Value::Table& paths = *document["paths"].get_if<Value::Table>();
  for (auto [path, item] : Value::Table(paths)) {
    if (item.find("x-forks") == nullptr) continue;
    Value& operation = item[item.find("get") != nullptr ? "get" : "post"];
    operation["operationId"] = *operation["operationId"].get_if<std::string>() + "_of_fork";
    operation["tags"] = Value::array({"forks"});
    item["parameters"] = Value::array({Value{{"$ref", "#/components/parameters/fork"}}});
    paths.push_back({"/v1/forks/{fork}" + path.substr(std::string_view("/v1").size()), item});
  }
  return to_json(document) + '\n';
}

std::string session_schema() {
  return
#include "session.fbs.inc"
      ;
}

}  // namespace corrie::serve
