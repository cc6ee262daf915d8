// The path and the query of a request. Whatever is wrong with them throws an Error.
#pragma once

#include <map>
#include <optional>

#include "core/text.hpp"

namespace corrie::serve {

class Parameters {
 public:
  explicit Parameters(std::string_view target);

  [[nodiscard]] const std::string& path() const { return path_; }
  // Whether the path fits a pattern such as "/v1/forks/{fork}". If so, it has those values too.
  bool match(std::string_view pattern);
  // Refuses a query with any other key, so that one that is misspelt is not passed over.
  void allow(const Names& keys) const;

  [[nodiscard]] std::optional<std::string> find(const std::string& key) const;
  [[nodiscard]] std::string text(const std::string& key, const std::string& otherwise = {}) const;
  [[nodiscard]] std::size_t choice(const std::string& key,
                                   const Names& names) const;  // 0 if absent
  [[nodiscard]] std::optional<std::uint64_t> whole(const std::string& key, std::uint64_t low,
                                                   std::uint64_t high) const;
  // So many, with commas between them or, in a size, an x. Empty if it is absent.
  [[nodiscard]] std::vector<double> numbers(const std::string& key, std::size_t count) const;
  [[nodiscard]] std::vector<std::string> list(const std::string& key) const;

  // The same target, with another value for one key.
  [[nodiscard]] std::string with(const std::string& key, const std::string& value) const;

 private:
  std::string path_;
  std::map<std::string, std::string> query_, in_path_;
};

}  // namespace corrie::serve
