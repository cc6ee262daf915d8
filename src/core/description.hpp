// Types as data, for those who write no C++, and for reading values whose C++ type is gone or has
// changed. A type is described by its name ("float64", "text", "vec3") or by a table:
//
//   {type = "int32", default = 3, min = 0, max = 9}      {choices = ["box", "sphere"]}
//   {list = TYPE}      {list = TYPE, count = 4}          {fields = {NAME = TYPE}, form = "list"}
#pragma once

#include <string>

#include "core/reader.hpp"
#include "corrie/describe.hpp"
#include "corrie/value.hpp"

namespace corrie {

// Always gives a record: what is described without `fields` becomes its single field.
// A number that has no `default` starts as near to zero as its range allows.
// `other_keys` may stand beside those of the description, and are left to the caller.
TypePtr read_description(std::string name, const Reader& description, const Names& other_keys = {});

// What read_stored_description() makes a type from that has the same defaults, ranges and binary
// form.
Value description_of(const Type& record);
// Takes defaults and ranges as they are, since C++ allows some that a scene may not have.
TypePtr read_stored_description(std::string name, const Reader& description);

// Copies a value into one of a type that has gained, lost or reordered fields, or changed the
// size of a number. Fields and choices are matched by name; those with no match stay as they are.
void convert(const Type& from_type, const void* from, const Type& to_type, void* to);

// Letters, digits and underscores, and no digit first.
bool is_identifier(std::string_view name);

}  // namespace corrie
