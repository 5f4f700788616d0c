#include "render/overlay.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <fstream>

namespace biotope {
namespace {

constexpr float kTextHeight = 15;

/// Where Debian, Fedora and Arch keep it. Without it, Dear ImGui's own font serves.
constexpr std::array kFonts{"/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",
                            "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans.ttf",
                            "/usr/share/fonts/TTF/DejaVuSans.ttf"};

/// Latin, Greek and Cyrillic, for the names of species and files.
constexpr std::array<ImWchar, 5> kLetters{0x20, 0x17F, 0x370, 0x4FF, 0};

}  // namespace

Overlay::Overlay(float scale) : context_(ImGui::CreateContext()) {
  ImGui::SetCurrentContext(context_);
  ImGui::GetIO().IniFilename = nullptr;
  ImGui::GetIO().BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
  glVertexArrayVertexBuffer(array_, 0, vertices_, 0, sizeof(ImDrawVert));
  glVertexArrayElementBuffer(array_, indices_);
  glVertexArrayAttribFormat(array_, 0, 2, GL_FLOAT, GL_FALSE, offsetof(ImDrawVert, pos));
  glVertexArrayAttribFormat(array_, 1, 2, GL_FLOAT, GL_FALSE, offsetof(ImDrawVert, uv));
  glVertexArrayAttribFormat(array_, 2, 4, GL_UNSIGNED_BYTE, GL_TRUE, offsetof(ImDrawVert, col));
  for (GLuint location = 0; location < 3; ++location) {
    glEnableVertexArrayAttrib(array_, location);
    glVertexArrayAttribBinding(array_, location, 0);
  }
  set_scale(scale);
}

Overlay::~Overlay() {
  ImGui::SetCurrentContext(context_);
  ImGui::DestroyContext(context_);
}

void Overlay::set_scale(float scale) {
  scale_ = scale;
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  atlas.Clear();
  ImFontConfig config;
  const auto* font =
      std::ranges::find_if(kFonts, [](const char* path) { return std::ifstream(path).good(); });
  for (const float height : {kTextHeight, kTitleScale * kTextHeight}) {
    config.SizePixels = std::round(height * scale);
    if (font != kFonts.end()) {
      atlas.AddFontFromFileTTF(*font, config.SizePixels, &config, kLetters.data());
    } else {
      atlas.AddFontDefault(&config);
    }
  }
  unsigned char* pixels = nullptr;
  glm::ivec2 size{};
  atlas.GetTexDataAsRGBA32(&pixels, &size.x, &size.y);
  glyphs_ = gl::make_texture(GL_RGBA8, size);
  glTextureSubImage2D(glyphs_, 0, 0, 0, size.x, size.y, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
  atlas.SetTexID(texture_id(glyphs_));
  gl::check("loading a font");
}

void Overlay::draw_captions(const Captions& captions, const gl::Target& picture) {
  const Vec2 size = Vec2(picture.size) * ImGui::GetIO().FontGlobalScale;
  ImDrawList list(ImGui::GetDrawListSharedData());
  list._ResetForNewFrame();
  list.PushTextureID(ImGui::GetIO().Fonts->TexID);
  list.PushClipRect({0, 0}, {size.x, size.y});
  add_captions(list, captions, size);
  if (list.VtxBuffer.empty()) return;
  picture.bind();
  draw(list, size, picture.size);
}

void Overlay::caption(const Captions& captions, const gl::Target& picture) {
  ImGui::SetCurrentContext(context_);
  ImGui::GetIO().DisplaySize = {1, 1};
  ImGui::NewFrame();
  draw_captions(captions, picture);
  ImGui::EndFrame();
}

void Overlay::draw(const ImDrawData& data) {
  const Vec2 size(data.DisplaySize.x, data.DisplaySize.y);
  const Vec2 pixels = size * Vec2(data.FramebufferScale.x, data.FramebufferScale.y);
  for (int list = 0; list < data.CmdListsCount; ++list) draw(*data.CmdLists[list], size, pixels);
}

void Overlay::draw(const ImDrawList& list, Vec2 size, Vec2 pixels) {
  glNamedBufferData(vertices_, list.VtxBuffer.size_in_bytes(), list.VtxBuffer.Data, GL_STREAM_DRAW);
  glNamedBufferData(indices_, list.IdxBuffer.size_in_bytes(), list.IdxBuffer.Data, GL_STREAM_DRAW);
  glUseProgram(program_);
  glUniform2f(0, size.x, size.y);
  glBindVertexArray(array_);
  glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
  glEnable(GL_BLEND);
  glEnable(GL_SCISSOR_TEST);
  for (const ImDrawCmd& command : list.CmdBuffer) {
    const ImVec4& clip = command.ClipRect;
    const glm::ivec2 low(Vec2(clip.x, size.y - clip.w) * pixels / size);
    const glm::ivec2 high(Vec2(clip.z, size.y - clip.y) * pixels / size);
    if (high.x <= low.x || high.y <= low.y) continue;
    glBindTextureUnit(0, static_cast<GLuint>(std::bit_cast<uint64_t>(command.TextureId)));
    glScissor(low.x, low.y, high.x - low.x, high.y - low.y);
    glDrawElementsBaseVertex(GL_TRIANGLES, static_cast<GLsizei>(command.ElemCount),
                             sizeof(ImDrawIdx) == 2 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT,
                             gl::as_pointer(command.IdxOffset * sizeof(ImDrawIdx)),
                             static_cast<GLint>(command.VtxOffset));
  }
  glDisable(GL_SCISSOR_TEST);
  glDisable(GL_BLEND);
  gl::check("drawing text");
}

}  // namespace biotope
