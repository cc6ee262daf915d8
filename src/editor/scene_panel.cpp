// The realms, the entities of the one in view, and the inspector of the one that is selected.
#include <fmt/core.h>
#include <imgui_stdlib.h>

#include <algorithm>

#include "corrie/life.hpp"
#include "editor/fields.hpp"
#include "editor/panels.hpp"
#include "editor/parts.hpp"
#include "formats/strings.hpp"
#include "world/realm_keys.hpp"

namespace corrie::editor {
namespace {

// Only the rows that are in sight are visited.
void scrolling_list(const char* id, std::size_t count, std::size_t most_shown, std::size_t revealed,
                    FunctionRef<void(std::size_t)> row) {
  const float height = ImGui::GetFrameHeight() + px(1);
  ImGui::BeginChild(
      id, {0, height * static_cast<float>(std::clamp<std::size_t>(count, 1, most_shown))});
  const float top = height * static_cast<float>(revealed), scroll = ImGui::GetScrollY();
  if (revealed < count && (top < scroll || top + height > scroll + ImGui::GetWindowHeight())) {
    ImGui::SetScrollY(top - ImGui::GetWindowHeight() / 2);
  }
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, px(0, 1));
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(count), height);
  while (clipper.Step()) {
    for (int at = clipper.DisplayStart; at < clipper.DisplayEnd; ++at) {
      ImGui::PushID(at);
      row(at);
      ImGui::PopID();
    }
  }
  ImGui::PopStyleVar();
  ImGui::EndChild();
}

void list_realms(Desk& desk) {
  constexpr std::array colours = {tone::good, tone::accent, tone::faint, tone::bad};
  const std::vector<RealmId> ids = desk.world().realms();
  heading("Realms");
  scrolling_list("realms", ids.size(), 4, SIZE_MAX, [&](std::size_t at) {
    const RealmView realm = desk.world().realm(ids[at]);
    const auto state = static_cast<std::size_t>(realm.state());
    const bool is_shown = realm.name() == desk.realm_name;
    if (list_row(icon::realm, realm.name(), name_of(realm.state()), is_shown, 0,
                 colours.at(state)) &&
        !is_shown) {
      desk.enter(realm.name());
    }
  });
  const RealmView realm = desk.realm();
  if (ids.size() == 1 && realm.pins() > 0) return;
  bool pinned = realm.pins() > 0;
  if (toggle("Pinned", pinned)) {
    desk.submit(pinned ? Change("Pin", Pin{}, realm.name())
                       : Change("Unpin", Unpin{}, realm.name()));
  }
  ImGui::SameLine();
  label("Pinned, so that it runs at the full rate", tone::dim);
}

void show_visited_realm(Desk& desk) {
  heading("Realm");
  std::string name = desk.now->standing.visit->realm;
  ImGui::SetNextItemWidth(-1);
  if (text_field("Realm", name)) desk.visit(name);
  tip("Realm", {}, "Type the name of another of the server's realms, to go there.");
}

// Those with names come first, and plants last.
std::vector<Entity> entities_shown(const Desk& desk) {
  const std::string words = lower_case(desk.filter);
  std::array<std::vector<Entity>, 3> ranks;
  desk.realm().query().each([&](Entity entity, const Growth* growth) {
    if (!words.empty() &&
        lower_case(title_of(desk.world(), entity)).find(words) == std::string::npos)
      return;
    ranks.at(!desk.world().entities().name_of(entity).empty() ? 0
             : growth == nullptr                              ? 1
                                                              : 2)
        .push_back(entity);
  });
  std::vector<Entity> all;
  for (std::vector<Entity>& rank : ranks) {
    std::ranges::sort(rank);
    all.insert(all.end(), rank.begin(), rank.end());
  }
  return all;
}

void list_entities(Desk& desk) {
  const World& world = desk.world();
  const std::size_t count = desk.realm().entity_count();
  heading(fmt::format("Entities  ·  {}", readable(static_cast<double>(count))));
  if (count == 0)
    return paragraph("There are none here. Make a flavour, and place one.", tone::faint);
  ImGui::SetNextItemWidth(-1);
  ImGui::InputTextWithHint("##filter", fmt::format("{}  Filter", icon::search).c_str(),
                           &desk.filter);
  const std::vector<Entity> shown = entities_shown(desk);
  const std::size_t revealed = std::exchange(desk.reveal, false)
                                   ? std::ranges::find(shown, desk.selected) - shown.begin()
                                   : SIZE_MAX;
  const float room = ImGui::GetContentRegionAvail().y / (ImGui::GetFrameHeight() + px(1));
  scrolling_list(
      "entities", shown.size(),
      static_cast<std::size_t>(std::max(desk.selected ? room / 5 : room, 2.F)), revealed,
      [&](std::size_t at) {
        const Entity entity = shown[at];
        const bool is_named = !world.entities().name_of(entity).empty();
        if (list_row(glyph_of(world.flavours(), flavour_of(world, entity)), title_of(world, entity),
                     is_named ? flavour_name_of(world, entity) : "", entity == desk.selected)) {
          desk.selected = entity;
        }
        if (ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(0)) desk.frame_selected();
      });
}

void ask_to_change_flavour(Desk& desk, Entity entity, const std::string& flavour) {
  const auto body = [&desk, entity, flavour, title = title_of(desk.world(), entity)] {
    paragraph(fmt::format("{} can keep the values that it has, or take the initial values of {}.",
                          title, flavour),
              tone::text);
    const int answer = answers(desk, {{"Keep its values", Look::chosen},
                                      {"Take the new", Look::plain},
                                      {"Cancel", Look::plain}});
    if (answer == 0 || answer == 1) {
      desk.submit({"Change flavour",
                   Set{.entity = entity, .flavour = flavour, .keep_values = answer == 0},
                   desk.realm_name});
    }
    return answer >= 0;
  };
  open_dialog(desk, {"Change its flavour", 440, body});
}

void flavour_rows(Desk& desk) {
  const Flavours& flavours = desk.world().flavours();
  const std::string own = flavour_name_of(desk.world(), desk.selected);
  property("Flavour", tone::dim, ImGui::GetFrameHeight() + px(2));
  dropdown("Its flavour", own.empty() ? "none" : own, [&] {
    for (FlavourId id = {1}; id.number <= flavours.size(); ++id.number) {
      const std::string& name = flavours.name(id);
      if (list_row(glyph_of(flavours, id), name, "", name == own) && name != own) {
        ask_to_change_flavour(desk, desk.selected, name);
      }
    }
  });
  ImGui::SameLine(0, px(2));
  ImGui::BeginDisabled(own.empty());
  if (icon_button(icon::pencil, "Edit its flavour")) desk.show_flavour(own);
  ImGui::EndDisabled();
}

void inspect_components(Desk& desk) {
  const World& world = desk.world();
  const Entity entity = desk.selected;
  const FlavourId flavour = flavour_of(world, entity);
  const Value initial = flavour ? world.flavours().flattened(flavour) : Value();
  const auto differs = [&](const std::string& path, const Value& value) {
    const Value* const first = value_at(initial, path);
    return first != nullptr && *first != value && path != "position" && path != "rotation";
  };
  Inspector inspector(world, differs, "Revert to the flavour's value");
  const Schema& schema = world.entities().schema();
  const auto has = [&](const Definition& part) {
    return world.entities().get(entity, *part.type) != nullptr;
  };
  for (const bool folded : {false, true}) {
    for (const Definition& part : schema.definitions()) {
      if (!part.is_component() || is_derived(part) || !has(part)) continue;
      if ((part.type->form == Form::table) != folded) continue;
      inspector.show(part, value_of(world, *part.type, world.entities().get(entity, *part.type)),
                     part.type->fields.size() <= 4);
    }
  }
  const Definition* const added =
      choose_part("Add a component", schema,
                  [&](const Definition& part) { return part.is_component() && !has(part); });

  const auto set = [&](const std::string& label, Set command) {
    command.entity = entity;
    desk.adjust({label, std::move(command), desk.realm_name});
  };
  if (const std::string& path = inspector.changed; !path.empty())
    set("Set " + path, {.values = table_with(path, inspector.changed_to)});
  if (const std::string& path = inspector.reverted; !path.empty())
    set("Revert " + path, {.values = table_with(path, *value_at(initial, path))});
  if (const std::string& part = inspector.removed; !part.empty())
    set("Remove " + part, {.remove = {part}});
  if (added != nullptr)
    set("Add " + added->name(),
        {.values = table_with(added->name(), default_of(world, added->type))});
}

void inspect_entity(Desk& desk, std::span<const Verb> verbs) {
  ImGui::Dummy({});
  ImGui::Separator();
  const float buttons = 4 * (ImGui::GetFrameHeight() + px(2));
  write_at(ImGui::GetCursorScreenPos() + px(0, 2), {}, title_of(desk.world(), desk.selected),
           tone::text, Face::title, ImGui::GetContentRegionAvail().x - buttons);
  ImGui::SetCursorPosX(ImGui::GetWindowContentRegionMax().x - buttons + px(2));
  for (const auto& [glyph, name] :
       {std::pair(icon::aim, "Frame selected"), std::pair(icon::derive, "Give own flavour"),
        std::pair(icon::copy, "Duplicate"), std::pair(icon::erase, "Delete")}) {
    verb_button(verbs, glyph, name);
    ImGui::SameLine(0, px(2));
  }
  ImGui::NewLine();
  ImGui::BeginChild("inspector");
  flavour_rows(desk);
  inspect_components(desk);
  ImGui::EndChild();
}

}  // namespace

icon::Glyph glyph_of(const Flavours& flavours, FlavourId flavour) {
  if (flavours.get<Plant>(flavour) != nullptr) return icon::plant;
  if (flavours.get<Creature>(flavour) != nullptr) return icon::creature;
  if (flavours.get<Vehicle>(flavour) != nullptr) return icon::drive;
  return flavours.get<Character>(flavour) != nullptr ? icon::walk : icon::thing;
}

void scene_panel(Desk& desk, std::span<const Verb> verbs) {
  desk.is_remote() ? show_visited_realm(desk) : list_realms(desk);
  list_entities(desk);
  if (desk.selected) inspect_entity(desk, verbs);
}

}  // namespace corrie::editor
