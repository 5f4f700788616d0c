#include <algorithm>

#include <fmt/format.h>

#include "render/ui/panels.hpp"
#include "render/ui/widgets.hpp"

namespace biotope::ui {
namespace {

using Network = std::vector<NetworkLayer>;

/// Blue below zero and orange above, fainter the nearer to it.
Colour signed_colour(float share, Colour at_zero) {
  return mix(at_zero, share < 0 ? rgb(0x56B4E9) : rgb(0xE69F00), std::abs(share));
}

float widest_name(const NetworkLayer& layer) {
  float width = 0;
  for (const std::string& name : layer.names) {
    width = std::max(width, ImGui::CalcTextSize(name.c_str()).x + 0.7F * em());
  }
  return width;
}

void draw_weights(const NetworkLayer& layer, const std::vector<Vec2>& from,
                  const std::vector<Vec2>& to) {
  if (layer.weights.size() < from.size() * to.size()) return;
  float heaviest = 1e-9F;
  for (const float weight : layer.weights) heaviest = std::max(heaviest, std::abs(weight));
  for (size_t unit = 0; unit < to.size(); ++unit) {
    for (size_t source = 0; source < from.size(); ++source) {
      const float share = layer.weights[unit * from.size() + source] / heaviest;
      Colour colour = signed_colour(share < 0 ? -1 : 1, kWell);
      colour.opacity = static_cast<uint8_t>(220 * saturated(share * share));
      ImGui::GetWindowDrawList()->AddLine(im(from[source]), im(to[unit]), packed(colour),
                                          em() / 13);
    }
  }
}

void draw_network(const Network& network) {
  size_t most_units = 1;
  for (const NetworkLayer& layer : network) most_units = std::max(most_units, layer.values.size());
  const auto rows = static_cast<float>(std::max(network.front().names.size(), size_t{8}));
  const Vec2 low = vec(ImGui::GetCursorScreenPos());
  const Vec2 size(ImGui::GetContentRegionAvail().x, rows * 1.05F * em());
  ImGui::Dummy(im(size));
  const float radius = std::min(0.33F * em(), 0.45F * size.y / static_cast<float>(most_units));
  const float left = low.x + radius + widest_name(network.front());
  const float right = low.x + size.x - radius - widest_name(network.back());

  std::vector<std::vector<Vec2>> places(network.size());
  for (size_t k = 0; k < network.size(); ++k) {
    const float x =
        std::lerp(left, right, static_cast<float>(k) / static_cast<float>(network.size() - 1));
    const float pitch = size.y / static_cast<float>(network[k].values.size());
    for (size_t unit = 0; unit < network[k].values.size(); ++unit) {
      places[k].emplace_back(x, low.y + (static_cast<float>(unit) + 0.5F) * pitch);
    }
    if (k > 0) draw_weights(network[k], places[k - 1], places[k]);
  }
  ImDrawList& list = *ImGui::GetWindowDrawList();
  for (size_t k = 0; k < network.size(); ++k) {
    for (size_t unit = 0; unit < places[k].size(); ++unit) {
      const Vec2 at = places[k][unit];
      const float value = network[k].values[unit];
      list.AddCircleFilled(im(at), radius, packed(signed_colour(value, rgb(0x33405A))));
      if (ImGui::IsMouseHoveringRect(im(at - radius), im(at + radius))) tooltip(number_text(value));
      if (unit >= network[k].names.size() || (k > 0 && k + 1 < network.size())) continue;
      const char* name = network[k].names[unit].c_str();
      const float x = k == 0 ? -ImGui::CalcTextSize(name).x - 0.7F * em() : 0.7F * em();
      list.AddText(im(at + Vec2(x, -0.5F * em())), packed(kDim), name);
    }
  }
}

}  // namespace

void show_inspector(ViewerState& state, const Area& picture) {
  if (!state.tools.selection || picture.size.x < 24 * em()) return;
  const Selection selection = *state.tools.selection;
  const Inspection& inspection = selection.inspection;
  const float width = (inspection.network.size() > 1 ? 20.0F : 17.0F) * em();
  // Where it reaches near the middle, it stops above what is being followed.
  const bool crowds = width > 0.35F * picture.size.x;
  ImGui::SetNextWindowSizeConstraints({},
                                      {width, (crowds ? 0.45F : 1) * picture.size.y - 1.4F * em()});
  begin_panel("inspector", picture.low + Vec2(picture.size.x - 0.7F * em(), 0.7F * em()),
              {width, 0}, {1, 0});
  text(fmt::format("{} {}", selection.subject.table, selection.subject.id), kAccent);
  if (toggle_button("Follow", state.view.follows)) state.view.follows = !state.view.follows;
  if (state.received.report.display.can_erase) {
    ImGui::SameLine();
    if (ImGui::Button("Delete")) state.remove_selection();
  }
  ImGui::SameLine();
  if (ImGui::Button("Close")) state.deselect();
  if (state.received.report.display.can_bond) {
    ImGui::Checkbox("Whole molecule", &state.tools.whole_molecule);
    tooltip("Move and delete all that is bonded to this atom (M)");
    ImGui::SameLine();
    if (ImGui::Button("Save...")) state.panels.dialog = Dialog::kSaveMolecule;
    tooltip("Save the molecule (Ctrl+M). Open the file in any world of particles to stamp copies");
  }

  if (inspection.network.size() > 1) draw_network(inspection.network);
  for (const auto& [name, value] : inspection.facts) {
    if (name == "id") continue;
    text(spaced(name), kDim);
    // A long value goes under its name, so that the lines below stay put as its digits change.
    if (std::ranges::count(value, ',') < 3 && value.size() < 36) {
      text_at_right(value);
    } else {
      wrapped_text(value, rgb(0xE4E8F0));
    }
  }
  ImGui::End();
}

}  // namespace biotope::ui
