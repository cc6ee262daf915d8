#include "editor/fields.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>

#include "core/fields.hpp"
#include "editor/parts.hpp"
#include "editor/vectors.hpp"

namespace corrie::editor {
namespace {

using Kind = Type::Kind;

constexpr std::size_t most_items_shown = 64;
constexpr double degree = std::numbers::pi / 180;

float revert_width() {
  return ImGui::GetFrameHeight() + px(2);
}

const Type& item_type(const Type& type, std::size_t at) {
  return type.element ? *type.element : *type.fields.at(at).type;
}

// A few numbers, which fit on one line.
bool is_tuple(const Type& type) {
  if (type.kind == Kind::array)
    return type.count >= 1 && type.count <= 3 && is_number(*type.element);
  return type.form == Form::list && !type.fields.empty() && type.fields.size() <= 3 &&
         std::ranges::all_of(type.fields,
                             [](const Field& field) { return is_number(*field.type); });
}

// A collider has the fields of every shape, and uses those of one.
bool is_of_another_shape(std::string_view field, const Value& shape) {
  const auto unless = [&](const char* one, const char* other = "") {
    return shape != Value(one) && shape != Value(other);
  };
  if (field == "size") return unless("box");
  if (field == "radius") return unless("sphere", "capsule");
  if (field == "height") return unless("capsule");
  if (field == "points") return unless("hull", "mesh");
  if (field == "triangles") return unless("mesh");
  return field == "parts" && unless("compound");
}

bool edit_number(const std::string& id, const Type& type, Value& value, Range range,
                 ImU32 stripe = tone::none) {
  const bool whole = type.kind != Kind::real;
  if (whole) {
    const bool is_signed = type.kind == Kind::signed_integer;
    const double most = std::exp2(std::min<double>(8. * type.size - (is_signed ? 1 : 0), 53)) - 1;
    range = narrowed(range, {is_signed ? -most : 0, most});
  }
  double amount = number_in(value);
  const NumberRange limits = {
      .low = std::max(range.min, -1e300),
      .high = std::min(range.max, 1e300),
      .typical = range.max - range.min > 10 && range.max - range.min <= 1000 ? 1. : 0.,
      .whole = whole,
      .stripe = stripe};
  if (!number(id, amount, limits)) return false;
  value = whole ? Value(static_cast<std::int64_t>(amount)) : Value(amount);
  return true;
}

bool edit_tuple(const std::string& id, const Type& type, Value::Array& items, Range range) {
  const auto count = static_cast<float>(items.size());
  const float width = (ImGui::CalcItemWidth() - px(2) * (count - 1)) / count;
  bool changed = false;
  for (std::size_t at = 0; at < items.size(); ++at) {
    if (at > 0) ImGui::SameLine(0, px(2));
    ImGui::SetNextItemWidth(width);
    changed |= edit_number(fmt::format("{}.{}", id, at), item_type(type, at), items[at],
                           type.element ? range : narrowed(range, type.fields[at].range),
                           items.size() == 3 ? tone::axes.at(at) : tone::faint);
  }
  return changed;
}

// In degrees: about z, then x, and then y.
bool edit_rotation(const std::string& id, Value::Array& items) {
  const Rotation turn = {number_in(items[0]), number_in(items[1]), number_in(items[2]),
                         number_in(items[3])};
  const Vec3 x = turn * axis_of(0), y = turn * axis_of(1), z = turn * axis_of(2);
  const auto in_degrees = [](double angle) {
    return Value(std::round(angle / degree * 1e4) / 1e4);
  };
  const bool is_locked = std::abs(z.y) > 1 - 1e-9;
  Value::Array angles = {in_degrees(std::asin(std::clamp(-z.y, -1., 1.))),
                         in_degrees(is_locked ? std::atan2(-x.z, x.x) : std::atan2(z.x, z.z)),
                         in_degrees(is_locked ? 0 : std::atan2(x.y, y.y))};
  if (!edit_tuple(id, *type_of<Vec3>(), angles, {})) return false;
  const auto about = [&](int axis) {
    return turn_about(axis_of(axis), number_in(angles[axis]) * degree);
  };
  const Rotation made = about(1) * about(0) * about(2);
  const auto held = [](double part) { return std::clamp(part, -1., 1.); };
  items = {held(made.x), held(made.y), held(made.z), held(made.w)};
  return true;
}

bool edit_colour(const std::string& id, Value::Array& items) {
  std::array<float, 3> rgb{};
  for (int k = 0; k < 3; ++k) rgb.at(k) = static_cast<float>(number_in(items[k])) / 255;
  const bool is_unset = rgb[0] < 0;
  if (is_unset) rgb.fill(0.8F);
  const float width = ImGui::CalcItemWidth();
  ImGui::PushID(id.c_str());
  ImGui::PushStyleColor(ImGuiCol_Button, is_unset ? ImGui::ColorConvertU32ToFloat4(tone::field)
                                                  : ImVec4(rgb[0], rgb[1], rgb[2], 1));
  if (ImGui::Button(is_unset ? "its own###colour" : "###colour", {width, 0}))
    ImGui::OpenPopup("picker");
  ImGui::PopStyleColor();
  landmark(id);
  bool changed = false;
  if (ImGui::BeginPopup("picker")) {
    ImGui::SetNextItemWidth(px(200));
    changed = ImGui::ColorPicker3(
        "##picker", rgb.data(), ImGuiColorEditFlags_NoSidePreview | ImGuiColorEditFlags_DisplayHex);
    landmark("Colour picker");
    ImGui::EndPopup();
  }
  ImGui::PopID();
  for (int k = 0; changed && k < 3; ++k) items[k] = std::lround(rgb.at(k) * 255);
  return changed;
}

}  // namespace

void Inspector::show(const Definition& part, Value value, bool open_at_first) {
  const std::string& name = part.name();
  const Type& type = *part.type;
  if (type.form != Form::table) {
    field(name, name, type, value, {});
    if (ImGui::BeginPopupContextItem(("menu of " + name).c_str())) {
      if (list_row(icon::erase, "Remove " + name, "", false))
        removed = name, ImGui::CloseCurrentPopup();
      ImGui::EndPopup();
    }
    return;
  }
  const bool open =
      fold(name, in_words(name), open_at_first, is_marked_(name, value) ? tone::marked : tone::text,
           tone::card, revert_width());
  ImGui::SameLine(0, px(2));
  if (icon_button(icon::close, "Remove " + name)) removed = name;
  if (!open) return;
  ImGui::Indent();
  fields(name, type, value);
  ImGui::Unindent();
}

void Inspector::fields(const std::string& path, const Type& type, Value& table) {
  for (const Field& own : type.fields) {
    const std::string inner = path + "." + own.name;
    if (&type == type_of<Collider>().get() && is_of_another_shape(own.name, table["shape"]) &&
        !is_marked_(inner, table[own.name]))
      continue;
    field(inner, own.name, *own.type, table[own.name], own.range);
  }
}

void Inspector::field(const std::string& path, const std::string& name, const Type& type,
                      Value& value, Range range) {
  if (type.form == Form::single) {
    return field(path, name, *type.fields[0].type, value, narrowed(range, type.fields[0].range));
  }
  const bool marked = is_marked_(path, value);
  if (type.kind == Kind::record && type.form != Form::list) {
    if (!fold(path, in_words(name), false, marked ? tone::marked : tone::dim, tone::none)) return;
    ImGui::Indent();
    fields(path, type, value);
    return ImGui::Unindent();
  }
  const ImVec2 line = ImGui::GetCursorPos();
  if (marked) {
    ImGui::SetCursorPosX(ImGui::GetWindowContentRegionMax().x - ImGui::GetFrameHeight());
    ImGui::PushID(path.c_str());
    if (icon_button(icon::revert, reverts_to_)) reverted = path;
    landmark("Revert " + path);
    ImGui::PopID();
    ImGui::SetCursorPos(line);
  }
  ImGui::BeginGroup();
  if (edit(path, name, type, value, range, marked ? tone::marked : tone::dim))
    changed = path, changed_to = value;
  ImGui::EndGroup();
}

bool Inspector::edit(const std::string& id, const std::string& name, const Type& type, Value& value,
                     Range range, ImU32 colour) {
  if (type.form == Form::single) {
    return edit(id, name, *type.fields[0].type, value, narrowed(range, type.fields[0].range),
                colour);
  }
  const bool is_rotation = &type == type_of<Rotation>().get();
  auto* const items = value.get_if<Value::Array>();
  const auto* const members = value.get_if<Value::Table>();
  if ((items == nullptr && members == nullptr) || is_tuple(type) || is_rotation) {
    property(in_words(name), colour, revert_width());
    if (items == nullptr) return edit_simple(id, type, value, range);
    if (is_rotation) return edit_rotation(id, *items);
    const bool is_colour = name == "colour" && type.count == 3 && type.element->kind != Kind::real;
    return is_colour ? edit_colour(id, *items) : edit_tuple(id, type, *items, range);
  }
  const std::size_t count = items != nullptr ? items->size() : members->size();
  const std::string title =
      type.kind == Kind::list ? fmt::format("{}  ({})", in_words(name), count) : in_words(name);
  if (!fold(id, title, false, colour, tone::none, revert_width())) return false;
  ImGui::Indent();
  const bool edited = edit_items(id, type, value, range);
  ImGui::Unindent();
  return edited;
}

bool Inspector::edit_items(const std::string& id, const Type& type, Value& value, Range range) {
  bool edited = false;
  if (auto* const members = value.get_if<Value::Table>()) {  // a record, or a list with keys
    for (auto& [key, member] : *members) {
      const auto own = std::ranges::find(type.fields, key, &Field::name);
      edited |= edit(fmt::format("{}.{}", id, key), key, type.element ? *type.element : *own->type,
                     member, type.element ? range : narrowed(range, own->range), tone::dim);
    }
    return edited;
  }
  Value::Array& items = *value.get_if<Value::Array>();
  for (std::size_t at = 0; at < std::min(items.size(), most_items_shown); ++at) {
    edited |= edit(fmt::format("{}.{}", id, at),
                   type.element ? std::to_string(at + 1) : type.fields[at].name,
                   item_type(type, at), items[at], range, tone::dim);
  }
  if (items.size() > most_items_shown)
    label(fmt::format("and {} more", items.size() - most_items_shown), tone::faint);
  if (type.kind != Kind::list) return edited;
  const std::size_t before = items.size();
  ImGui::PushID(id.c_str());
  if (button("Add"))
    items.push_back(items.empty() ? default_of(world_, type.element) : items.back());
  ImGui::SameLine();
  if (button("Remove the last") && !items.empty()) items.pop_back();
  ImGui::PopID();
  return edited || items.size() != before;
}

bool Inspector::edit_simple(const std::string& id, const Type& type, Value& value, Range range) {
  if (type.kind == Kind::entity) return edit_entity(id, value);
  if (auto* const on = value.get_if<bool>()) return toggle(id, *on);
  auto* const text = value.get_if<std::string>();
  if (text == nullptr) return edit_number(id, type, value, range);
  if (type.kind == Kind::text) return text_field(id, *text);
  if (type.kind == Kind::choice) return choose(id, *text, type.choices);
  std::vector<std::string> names = {""};
  for (FlavourId flavour = {1}; flavour.number <= world_.flavours().size(); ++flavour.number) {
    names.push_back(world_.flavours().name(flavour));
  }
  return choose(id, *text, names);
}

bool Inspector::edit_entity(const std::string& id, Value& value) {
  const Entity before(*value.get_if<std::int64_t>());
  Entity chosen = before;
  dropdown(id,
           world_.entities().alive(before) ? title_of(world_, before)
           : before                        ? "gone"
                                           : "none",
           [&] {
             if (list_row(nullptr, "none", "", !before)) chosen = {};
             std::size_t unnamed = 0;
             world_.entities().query().each([&](Entity entity) {
               if (world_.entities().name_of(entity).empty() && ++unnamed > 4 * most_items_shown)
                 return;
               if (list_row(nullptr, title_of(world_, entity), "", entity == before))
                 chosen = entity;
             });
           });
  value = chosen.id();
  return chosen != before;
}

const Definition* choose_part(const std::string& title, const Schema& schema,
                              FunctionRef<bool(const Definition&)> wanted) {
  const Definition* chosen = nullptr;
  ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x - revert_width());
  dropdown(title, fmt::format("{}  {}", icon::add, title), [&] {
    std::vector<const Definition*> parts;
    for (const Definition& part : schema.definitions()) {
      if (part.role != Role::event && !is_derived(part) && wanted(part)) parts.push_back(&part);
    }
    std::ranges::sort(parts, {}, [](const Definition* part) { return part->name(); });
    for (const Definition* const part : parts) {
      if (list_row(nullptr, in_words(part->name()), "", false)) chosen = part;
    }
  });
  return chosen;
}

}  // namespace corrie::editor
