#include "render/overlay.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <fstream>

#include <fmt/format.h>

namespace biotope {
namespace {

constexpr float kTextHeight = 15;

/// Where Debian, Fedora and Arch keep it. Without it, Dear ImGui's own font serves.
constexpr std::array kFonts{"/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",
                            "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans.ttf",
                            "/usr/share/fonts/TTF/DejaVuSans.ttf"};

/// Latin, Greek and Cyrillic, for the names of species and files.
constexpr std::array<ImWchar, 5> kLetters{0x20, 0x17F, 0x370, 0x4FF, 0};

constexpr size_t kMostSwatches = 12;

void add_ramp(ImDrawList& list, const Legend& legend, Vec2 corner, Vec2 size, ImU32 ink) {
  constexpr int kPieces = 4;
  for (int piece = 0; piece < kPieces; ++piece) {
    const float from = static_cast<float>(piece) / kPieces;
    const float to = static_cast<float>(piece + 1) / kPieces;
    const ImU32 left = packed(along(*legend.ramp, from));
    const ImU32 right = packed(along(*legend.ramp, to));
    list.AddRectFilledMultiColor({corner.x + from * size.x, corner.y + 0.2F * size.y},
                                 {corner.x + to * size.x, corner.y + 0.8F * size.y}, left, right,
                                 right, left);
  }
  const std::string high = fmt::format("{:.4g}", legend.high);
  list.AddText({corner.x, corner.y + size.y}, ink, fmt::format("{:.4g}", legend.low).c_str());
  list.AddText({corner.x + size.x - ImGui::CalcTextSize(high.c_str()).x, corner.y + size.y}, ink,
               high.c_str());
}

void add_legend(ImDrawList& list, const Legend& legend, float bottom) {
  const float em = ImGui::GetFontSize();
  const float line = std::round(1.25F * em);
  const size_t swatches = std::min(legend.swatches.size(), kMostSwatches);
  float width = std::max(ImGui::CalcTextSize(legend.title.c_str()).x, legend.ramp ? 9 * em : 0);
  for (size_t i = 0; i < swatches; ++i) {
    width = std::max(width, 1.1F * em + ImGui::CalcTextSize(legend.swatches[i].name.c_str()).x);
  }
  const float height = line * static_cast<float>(1 + swatches + (legend.ramp ? 2 : 0));
  Vec2 at(std::round(1.4F * em), std::round(bottom - 1.1F * em - height));
  list.AddRectFilled({at.x - 0.6F * em, at.y - 0.45F * em},
                     {at.x + width + 0.6F * em, at.y + height + 0.3F * em},
                     IM_COL32(10, 13, 22, 215), 0.4F * em);
  list.AddText({at.x, at.y}, IM_COL32(160, 172, 194, 255), legend.title.c_str());

  const ImU32 ink = IM_COL32(228, 232, 240, 255);
  for (size_t i = 0; i < swatches; ++i) {
    at.y += line;
    list.AddCircleFilled({at.x + 0.35F * em, at.y + 0.52F * em}, 0.35F * em,
                         packed(legend.swatches[i].colour));
    list.AddText({at.x + 1.1F * em, at.y}, ink, legend.swatches[i].name.c_str());
  }
  if (legend.ramp) add_ramp(list, legend, {at.x, at.y + line}, {width, line}, ink);
}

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
  config.SizePixels = std::round(kTextHeight * scale);
  const auto* font =
      std::ranges::find_if(kFonts, [](const char* path) { return std::ifstream(path).good(); });
  if (font != kFonts.end()) {
    atlas.AddFontFromFileTTF(*font, config.SizePixels, &config, kLetters.data());
  } else {
    atlas.AddFontDefault(&config);
  }
  unsigned char* pixels = nullptr;
  glm::ivec2 size{};
  atlas.GetTexDataAsRGBA32(&pixels, &size.x, &size.y);
  glyphs_ = gl::make_texture(GL_RGBA8, size);
  glTextureSubImage2D(glyphs_, 0, 0, 0, size.x, size.y, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
  gl::check("loading a font");
}

void Overlay::draw_legend(const Legend& legend, const gl::Target& picture) {
  if (legend.title.empty() && legend.swatches.empty()) return;
  const Vec2 size = Vec2(picture.size) * ImGui::GetIO().FontGlobalScale;
  if (size.y < 12 * ImGui::GetFontSize() || size.x < 16 * ImGui::GetFontSize()) return;
  ImDrawList list(ImGui::GetDrawListSharedData());
  list._ResetForNewFrame();
  list.PushTextureID(ImGui::GetIO().Fonts->TexID);
  list.PushClipRect({0, 0}, {size.x, size.y});
  add_legend(list, legend, size.y);
  picture.bind();
  draw(list, size, picture.size);
}

void Overlay::caption(const Legend& legend, const gl::Target& picture) {
  ImGui::SetCurrentContext(context_);
  ImGui::GetIO().DisplaySize = {1, 1};
  ImGui::NewFrame();
  draw_legend(legend, picture);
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
  glBindTextureUnit(0, glyphs_);
  glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
  glEnable(GL_BLEND);
  glEnable(GL_SCISSOR_TEST);
  for (const ImDrawCmd& command : list.CmdBuffer) {
    const ImVec4& clip = command.ClipRect;
    const glm::ivec2 low(Vec2(clip.x, size.y - clip.w) * pixels / size);
    const glm::ivec2 high(Vec2(clip.z, size.y - clip.y) * pixels / size);
    if (high.x <= low.x || high.y <= low.y) continue;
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
