// The flavours as a tree of bases, and the values of the one that is chosen.
#include <fmt/core.h>

#include <algorithm>

#include "editor/fields.hpp"
#include "editor/panels.hpp"
#include "editor/parts.hpp"
#include "formats/strings.hpp"

namespace corrie::editor {
namespace {

// What a new flavour can begin as, so that its first entity does something.
std::vector<std::pair<std::string, Value>> starting_points() {
  const Value body = {{"mass", 20}};
  return {
      {"crate", {{"collider", {{"shape", "box"}}}, {"rigid_body", body}}},
      {"ball", {{"collider", {{"shape", "sphere"}, {"restitution", 0.5}}}, {"rigid_body", body}}},
      {"plant", {{"plant", Value::table()}}},
      {"creature", {{"creature", Value::table()}}},
      {"empty", Value::table()}};
}

void name_and_make(Desk& desk, const std::string& title, const std::string& stem,
                   const std::function<Change(const std::string&)>& make) {
  ask_for_text(desk, title, "Create", free_flavour_name(desk.world().flavours(), stem),
               [&desk, make](const std::string& name) {
                 desk.submit(make(name),
                             [&desk, name](const Outcome& /*made*/) { desk.flavour = name; });
               });
}

// The engine's message ends in a list, in which names are quoted.
std::vector<std::string> users_in(std::string_view refusal) {
  constexpr std::string_view lead = "; it is used by ";
  const std::size_t start = refusal.find(lead);
  if (start == std::string::npos) return {};
  std::vector<std::string> users(1);
  bool quoted = false;
  for (std::size_t at = start + lead.size(); at < refusal.size(); ++at) {
    quoted = quoted != (refusal[at] == '"' && refusal[at - 1] != '\\');
    if (!quoted &&
        (refusal.substr(at).starts_with(", ") || refusal.substr(at).starts_with(" and "))) {
      users.emplace_back();
    } else if (refusal[at] != ' ' || !users.back().empty()) {
      users.back() += refusal[at];
    }
  }
  return users;
}

void delete_flavour(Desk& desk) {
  const auto explain = [&desk, name = desk.flavour](const std::string& refusal) {
    std::vector<std::string> users = users_in(refusal);
    for (std::string& user : users) {
      const std::optional<double> id =
          user.starts_with("entity ") ? parse_number(user.substr(7)) : std::nullopt;
      if (id) user = title_of(desk.world(), Entity(static_cast<std::uint64_t>(*id)));
    }
    if (users.empty()) return desk.toasts.add(refusal, tone::bad);
    open_dialog(desk, {"It is still in use", 440, [&desk, name, users] {
                         paragraph(fmt::format(
                             "The flavour {} cannot be deleted while it is used by:", name));
                         for (const std::string& user : users) {
                           paragraph("  •  " + user, tone::text);
                           landmark("Used by " + user);
                         }
                         return answers(desk, {{"Close", Look::chosen}}) == 0;
                       }});
  };
  desk.submit({"Delete flavour", DeleteFlavour{desk.flavour}}, {}, explain);
}

void flavour_buttons(Desk& desk) {
  const std::string own = desk.flavour;
  ImGui::SetNextItemWidth(px(92));
  dropdown("New flavour", fmt::format("{} New", icon::add), [&] {
    for (const auto& [kind, values] : starting_points()) {
      if (!list_row(nullptr, in_words(kind), "", false)) continue;
      name_and_make(desk, "New flavour", kind == "empty" ? "thing" : kind,
                    [given = values](const std::string& name) {
                      return Change("Create flavour", CreateFlavour{name, given});
                    });
    }
  });
  ImGui::BeginDisabled(own.empty());
  ImGui::SameLine(0, px(4));
  if (button(fmt::format("{} Derive", icon::derive))) {
    name_and_make(desk, "Derive a flavour", own,
                  [own](const std::string& name) { return derive_flavour(own, name); });
  }
  tip("Derive", {}, "The new flavour follows this one, but for what it sets itself.");
  ImGui::SameLine(0, px(4));
  if (button(fmt::format("{} Copy", icon::copy))) {
    name_and_make(desk, "Copy a flavour", own, [own](const std::string& name) {
      return Change("Copy flavour", CopyFlavour{own, name});
    });
  }
  tip("Copy", {}, "The new flavour begins like this one, and does not follow it.");
  ImGui::SameLine(ImGui::GetWindowContentRegionMax().x - ImGui::GetFrameHeight());
  if (icon_button(icon::erase, "Delete flavour")) delete_flavour(desk);
  ImGui::EndDisabled();
}

void flavour_tree(Desk& desk) {
  const Flavours& flavours = desk.world().flavours();
  std::vector<int> counts(flavours.size() + 1);
  desk.world().entities().query().each(
      [&](FlavourId id) { counts[id.number < counts.size() ? id.number : 0]++; });
  std::vector<std::vector<FlavourId>> derived(counts.size());
  for (FlavourId id = {1}; id.number <= flavours.size(); ++id.number)
    derived[flavours.base(id).number].push_back(id);
  const std::function<void(FlavourId, float)> rows = [&](FlavourId base, float indent) {
    for (const FlavourId id : derived[base.number]) {
      const std::string& name = flavours.name(id);
      if (list_row(glyph_of(flavours, id), name, std::to_string(counts[id.number]),
                   name == desk.flavour, indent))
        desk.flavour = name;
      rows(id, std::min(indent + px(16), px(128)));
    }
  };
  const auto shown = static_cast<float>(std::min<std::size_t>(flavours.size(), 6));
  ImGui::BeginChild("tree", {0, shown * (ImGui::GetFrameHeight() + px(1))});
  rows({}, 0);
  ImGui::EndChild();
}

void base_row(Desk& desk, FlavourId id) {
  const Flavours& flavours = desk.world().flavours();
  std::vector<std::string> names = {""};
  for (FlavourId other = {1}; other.number <= flavours.size(); ++other.number) {
    if (other != id) names.push_back(flavours.name(other));
  }
  std::string base = flavours.base(id) ? flavours.name(flavours.base(id)) : "";
  property("Base", tone::dim, ImGui::GetFrameHeight() + px(2));
  if (!choose("Base", base, names)) return;
  desk.submit({"Change base", base.empty() ? SetFlavour{.flavour = desk.flavour, .unset = {"base"}}
                                           : SetFlavour{desk.flavour, {{"base", base}}}});
}

void inspect_flavour(Desk& desk, FlavourId id) {
  const World& world = desk.world();
  const Flavours& flavours = world.flavours();
  const Schema& schema = world.entities().schema();
  const Value all = flavours.flattened(id);
  Inspector inspector(
      world,
      [&](const std::string& path, const Value& /*value*/) { return sets(flavours, id, path); },
      flavours.base(id) ? "Revert to the base's value" : "Revert to the default");
  for (const bool invariants : {true, false}) {
    const char* const title = invariants ? "Invariants" : "Initial values";
    ImGui::Dummy({});
    const bool open = fold(title, title, true, tone::text, tone::field);
    tip(title, {},
        invariants ? "All its entities share these, and feel a change at once."
                   : "Each new entity begins with these. Those that exist keep their own.");
    if (!open) continue;
    const auto belongs = [&](const Definition& part) {
      return (part.role == Role::invariant) == invariants;
    };
    ImGui::Indent(px(4));
    for (const bool folded : {false, true}) {
      for (const auto& [name, value] : *all.get_if<Value::Table>()) {
        const Definition& part = schema[name];
        if (!belongs(part) || is_derived(part) || (part.type->form == Form::table) != folded)
          continue;
        inspector.show(part, value, sets(flavours, id, name));
      }
    }
    const Definition* const added = choose_part(
        invariants ? "Add an invariant" : "Add a component", schema,
        [&](const Definition& part) { return belongs(part) && all.find(part.name()) == nullptr; });
    if (added != nullptr) desk.submit(add_part(world, id, *added));
    ImGui::Unindent(px(4));
  }
  if (const std::string& path = inspector.changed; !path.empty()) {
    desk.adjust({"Set " + path, SetFlavour{desk.flavour, table_with(path, inspector.changed_to)}});
  }
  if (const std::string& path = inspector.reverted; !path.empty()) {
    desk.submit({"Revert " + path, SetFlavour{.flavour = desk.flavour, .unset = {path}}});
  }
  if (!inspector.removed.empty()) desk.submit(remove_part(flavours, id, inspector.removed));
}

}  // namespace

void flavour_panel(Desk& desk) {
  flavour_buttons(desk);
  if (desk.flavour.empty()) {
    return paragraph("A flavour is what a kind of entity has in common. This world has none yet.",
                     tone::faint);
  }
  flavour_tree(desk);
  ImGui::Separator();
  const std::string place = fmt::format("{} Place", icon::entity);
  const float width = size_of(place).x + px(20);
  write_at(ImGui::GetCursorScreenPos() + px(0, 2), {}, desk.flavour, tone::text, Face::title,
           ImGui::GetContentRegionAvail().x - width);
  ImGui::SetCursorPosX(ImGui::GetWindowContentRegionMax().x - width);
  if (button(place, desk.tool == Tool::entity ? Look::chosen : Look::plain, width))
    take_up(desk, Tool::entity);
  const FlavourId id = desk.world().flavours()[desk.flavour];
  ImGui::BeginChild("values");
  ImGui::PushID(static_cast<int>(id.number));
  base_row(desk, id);
  inspect_flavour(desk, id);
  ImGui::PopID();
  ImGui::EndChild();
}

}  // namespace corrie::editor
