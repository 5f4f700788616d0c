// Pictures and films as files.
#pragma once

#include <memory>

#include "host/io/file.hpp"
#include "render/renderer.hpp"

namespace biotope {

/// Of a picture or a window, from "1280x720".
glm::ivec2 parse_size(const std::string& text);

/// Throws now, and not after the work that the file is to hold.
void check_writable(const Path& path);

/// Whether it ends in .png or .jpg.
bool names_a_picture(const Path& path);
void write_picture(const Path& path, const Image& image);

struct FilmSettings {
  glm::ivec2 size{};
  uint64_t frames_per_second = 30;
  uint64_t crf = 18;  ///< x264's rate factor: 0 is lossless, and 51 the smallest.
};

class Film {
 public:
  Film() = default;
  Film(const Film&) = delete;
  Film& operator=(const Film&) = delete;

  /// Without `finish`, an earlier file of the same name stays as it was.
  virtual ~Film() = default;

  /// Once either has thrown, the film is over.
  virtual void add(const Image& image) = 0;
  virtual void finish() = 0;
};

/// An .mp4 or .gif through ffmpeg, or numbered pictures: "frames/a.png" gives "frames/a-00000.png"
/// and so on. Throws an InputError at once if the file cannot be written.
std::unique_ptr<Film> open_film(const Path& path, const FilmSettings& settings);

}  // namespace biotope
