#include "render/ui/scene_browser.hpp"

#include <algorithm>
#include <memory>

#include <stb_image.h>

#include "render/ui/widgets.hpp"

namespace biotope::ui {

void SceneBrowser::show(ViewerState& state, Vec2 window) {
  constexpr const char* kName = "scenes";
  const bool wanted = state.panels.dialog == Dialog::kScenes;
  if (wanted && !ImGui::IsPopupOpen(kName)) ImGui::OpenPopup(kName);
  ImGui::SetNextWindowPos(im(window / 2.0F), ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSize({std::min(70 * em(), 0.96F * window.x), 0.94F * window.y});
  if (!ImGui::BeginPopupModal(
          kName, nullptr,
          ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove)) {
    return;
  }
  if (ImGui::Button("Close (Esc)")) state.panels.dialog = Dialog::kNone;
  const float gap = ImGui::GetStyle().ItemSpacing.x;
  const float room = ImGui::GetContentRegionAvail().x + gap;
  const int columns = std::max(static_cast<int>(room / (11 * em())), 1);
  const float width = std::floor(room / static_cast<float>(columns) - gap);
  std::string world;
  int column = 0;
  for (const SceneEntry& scene : state.session.scenes()) {
    if (scene.world != std::exchange(world, scene.world)) {
      heading(world);
      column = 0;
    }
    if (column++ % columns != 0) ImGui::SameLine();
    show_entry(state, scene, {width, std::round(0.625F * width)});
  }
  if (state.panels.dialog != Dialog::kScenes) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

void SceneBrowser::show_entry(ViewerState& state, const SceneEntry& scene, Vec2 size) {
  const Vec2 low = vec(ImGui::GetCursorScreenPos());
  if (ImGui::InvisibleButton(scene.name.c_str(), {size.x, size.y + 1.5F * em()})) {
    state.panels.dialog = Dialog::kNone;
    state.send(Open{scene.name});
  }
  if (!ImGui::IsItemVisible()) return;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  if (const GLuint thumbnail = thumbnail_of(scene.name); thumbnail != 0)
    list.AddImage(texture_id(thumbnail), im(low), im(low + size));
  const bool marked = ImGui::IsItemHovered() || scene.name == state.facts().source;
  list.AddRect(im(low), im(low + size), packed(marked ? kAccent : kWell), 0, 0, em() / 8);
  list.AddText(im(low + Vec2(0, size.y + 0.2F * em())), packed(marked ? kAccent : rgb(0xE4E8F0)),
               scene.name.c_str());
  tooltip(scene.summary);
}

GLuint SceneBrowser::thumbnail_of(const std::string& scene) {
  const auto [entry, is_new] = thumbnails_.try_emplace(scene);
  const auto file = std::ranges::find(embedded_thumbnails(), scene + ".jpg", &EmbeddedFile::name);
  if (!is_new || file == embedded_thumbnails().end()) return entry->second;
  glm::ivec2 size{};
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(file->text.data()),
                            static_cast<int>(file->text.size()), &size.x, &size.y, nullptr, 4),
      stbi_image_free);
  if (!pixels) throw std::bad_alloc();
  entry->second = gl::make_texture(GL_RGBA8, size);
  glTextureSubImage2D(entry->second, 0, 0, 0, size.x, size.y, GL_RGBA, GL_UNSIGNED_BYTE,
                      pixels.get());
  gl::check("loading a thumbnail");
  return entry->second;
}

}  // namespace biotope::ui
