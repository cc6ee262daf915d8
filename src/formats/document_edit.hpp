// Changes a TOML or JSON document as a careful person would: only the keys that differ are touched,
// and new ones are written in the manner of their neighbours. Every other byte stays as it was.
#pragma once

#include <filesystem>
#include <string>

#include "corrie/value.hpp"
#include "formats/document_outline.hpp"

namespace corrie {

// Text that reads as `wanted`, the order of keys aside. It is read back to make sure.
std::string edited(std::string text, Syntax syntax, const Value& wanted, const std::string& name);

// The file keeps its encoding, and is replaced whole or not at all.
void edit_document(const std::filesystem::path& file, const Value& wanted);

}  // namespace corrie
