#include "host/app/viewer/film.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <optional>
#include <system_error>

#include <fmt/format.h>
#include <stb_image_write.h>

#include "biotope/error.hpp"
#include "host/app/child.hpp"
#include "sim/engine/text.hpp"

namespace biotope {
namespace {

namespace fs = std::filesystem;

/// Above 90, colour is kept at full resolution, which small bright dots need.
constexpr int kJpegQuality = 91;

class NumberedPictures final : public Film {
 public:
  explicit NumberedPictures(Path path) : path_(std::move(path)) { check_writable(name_of(0)); }

  void add(const Image& image) override { write_picture(name_of(count_++), image); }
  void finish() override {}

 private:
  [[nodiscard]] Path name_of(uint64_t frame) const {
    return path_.parent_path() /
           fmt::format("{}-{:05}{}", path_.stem().string(), frame, path_.extension().string());
  }

  Path path_;
  uint64_t count_ = 0;
};

std::vector<std::string> ffmpeg_arguments(const Path& output, bool gif,
                                          const FilmSettings& settings) {
  // Browsers show a GIF's frame for a tenth of a second if it asks for less than a fiftieth.
  const char* thinning = settings.frames_per_second > 50 ? "fps=50," : "";
  const char* encoding =
      gif ? "-vf {1}split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=bayer:bayer_scale=4 -f gif"
          // Players want even sides, and the colours of high-definition video.
          : "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709 -c:v libx264 -crf {0} "
            "-pix_fmt yuv420p -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 "
            "-movflags +faststart -f mp4";
  const std::string options =
      fmt::format("ffmpeg -v error -y -f rawvideo -pix_fmt rgb24 -s {}x{} -r {} -i pipe:0 {}",
                  settings.size.x, settings.size.y, settings.frames_per_second,
                  fmt::format(fmt::runtime(encoding), settings.crf, thinning));
  std::vector<std::string> arguments;
  for (const std::string_view option : split(options, ' ')) arguments.emplace_back(option);
  // Or a name with a colon or a leading dash would be taken for something else.
  arguments.push_back("file:" + output.string());
  return arguments;
}

/// ffmpeg must go back over what it has written, so it gets a file of its own until the end.
class Ffmpeg final : public Film {
 public:
  Ffmpeg(const Path& path, bool gif, const FilmSettings& settings)
      : path_(path), partial_(fmt::format("{}.{}.partial", path.string(), getpid())) {
    check_writable(path);
    if (Child({"ffmpeg", "-version"}).wait().code == Child::kNotFound) {
      throw InputError(
          "films need ffmpeg, which cannot be started; install it (Debian: apt install ffmpeg), or "
          "write numbered pictures to a name that ends in .png");
    }
    encoder_.emplace(ffmpeg_arguments(partial_, gif, settings), Child::Fed{});
  }

  Ffmpeg(const Ffmpeg&) = delete;
  Ffmpeg& operator=(const Ffmpeg&) = delete;

  ~Ffmpeg() override {
    encoder_.reset();
    std::error_code ignored;
    fs::remove(partial_, ignored);
  }

  void add(const Image& image) override {
    if (!encoder_->feed(image.bytes)) fail(encoder_->wait());
  }

  void finish() override {
    if (const Child::Ending ending = encoder_->wait(); ending.code != 0) fail(ending);
    File(partial_, O_RDONLY, path_).sync();
    std::error_code error;
    fs::rename(partial_, path_, error);
    if (error)
      throw RunError(fmt::format("cannot write '{}': {}", path_.string(), error.message()));
  }

 private:
  [[noreturn]] void fail(const Child::Ending& ending) const {
    constexpr size_t kMostQuoted = 400;
    const std::string_view said = trim(ending.err).substr(0, kMostQuoted);
    throw RunError(fmt::format("ffmpeg could not write '{}': {}", path_.string(),
                               said.empty() ? "it stopped without saying why" : said));
  }

  Path path_;
  Path partial_;
  std::optional<Child> encoder_;
};

}  // namespace

void check_writable(const Path& path) { const Replacement trial(path); }

bool names_a_picture(const Path& path) {
  const std::string extension = extension_of(path);
  return extension == ".png" || extension == ".jpg" || extension == ".jpeg";
}

void write_picture(const Path& path, const Image& image) {
  if (extension_of(path) == ".png") return write_file(path, to_png(image));
  std::string bytes;
  const auto append = [](void* to, void* data, int size) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(data), size);
  };
  const int written = stbi_write_jpg_to_func(append, &bytes, image.width, image.height, 3,
                                             image.bytes.data(), kJpegQuality);
  if (written == 0) throw std::bad_alloc();
  write_file(path, bytes);
}

std::unique_ptr<Film> open_film(const Path& path, const FilmSettings& settings) {
  const std::string extension = extension_of(path);
  if (names_a_picture(path)) return std::make_unique<NumberedPictures>(path);
  if (extension != ".mp4" && extension != ".gif") {
    throw InputError(fmt::format("'{}' must end in .png, .jpg, .mp4 or .gif", path.string()));
  }
  return std::make_unique<Ffmpeg>(path, extension == ".gif", settings);
}

glm::ivec2 parse_size(const std::string& text) {
  constexpr int kLongestSide = 16384;
  const std::string lower = lower_case(text);
  const auto sides = split(lower, 'x');
  glm::ivec2 size{};
  for (int axis = 0; axis < 2; ++axis) {
    if (sides.size() == 2) size[axis] = parse_number<int>(sides[axis]).value_or(0);
    if (size[axis] < 1 || size[axis] > kLongestSide) {
      throw InputError(fmt::format(
          "--size must be like 1920x1080, with sides from 1 to {}, not '{}'", kLongestSide, text));
    }
  }
  return size;
}

}  // namespace biotope
