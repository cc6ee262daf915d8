// An inspector made from descriptions, so it shows any component of any program.
#pragma once

#include <optional>
#include <string>

#include "corrie/world.hpp"
#include "editor/widgets.hpp"

namespace corrie::editor {

class Inspector {
 public:
  using IsMarked = std::function<bool(const std::string& path, const Value& value)>;

  // A marked value has a button to revert it, whose tip is `reverts_to`.
  Inspector(const World& world, IsMarked is_marked, std::string reverts_to)
      : world_(world), is_marked_(std::move(is_marked)), reverts_to_(std::move(reverts_to)) {}

  void show(const Definition& part, Value value, bool open_at_first);

  // What the author did in this frame, if anything.
  std::string changed, reverted, removed;  // paths
  Value changed_to;

 private:
  void fields(const std::string& path, const Type& type, Value& table);
  void field(const std::string& path, const std::string& name, const Type& type, Value& value,
             Range range);
  // These return whether they changed it. It is then set whole.
  bool edit(const std::string& id, const std::string& name, const Type& type, Value& value,
            Range range, ImU32 colour);
  bool edit_items(const std::string& id, const Type& type, Value& value, Range range);
  bool edit_simple(const std::string& id, const Type& type, Value& value, Range range);
  bool edit_entity(const std::string& id, Value& value);

  const World& world_;
  IsMarked is_marked_;
  std::string reverts_to_;
};

// A list to choose from, of the parts that `wanted` accepts. Null unless one was chosen.
const Definition* choose_part(const std::string& title, const Schema& schema,
                              FunctionRef<bool(const Definition&)> wanted);

}  // namespace corrie::editor
