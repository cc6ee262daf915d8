// Lays out types that have no C++ type, from those of their parts.
#pragma once

#include <cstddef>
#include <vector>

#include "corrie/describe.hpp"

namespace corrie {

Type array_type(const TypePtr& element, std::size_t count);
// A list is held as an AnyVector.
Type list_type(const TypePtr& element);
// Laid out as a C++ struct of the same fields would be.
Type record_type(std::vector<Field> fields, Form form);

}  // namespace corrie
