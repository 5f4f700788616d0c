#include "host/app/viewer/film.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>

#include <fmt/format.h>
#include <stb_image_write.h>

#include "sim/core/error.hpp"
#include "sim/core/text.hpp"

namespace biotope {
namespace {

namespace fs = std::filesystem;

/// Above 90, colour is kept at full resolution, which small bright dots need.
constexpr int kJpegQuality = 91;

std::string extension_of(const Path& path) { return lower_case(path.extension().string()); }

class NumberedPictures final : public Film {
 public:
  explicit NumberedPictures(Path path) : path_(std::move(path)) {
    const Replacement writable(name_of(0));
  }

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

class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { reset(); }

  void reset(int number = -1) {
    if (number_ >= 0) close(number_);
    number_ = number;
  }

  operator int() const { return number_; }

 private:
  int number_;
};

std::vector<std::string> ffmpeg_arguments(const Path& output, bool gif,
                                          const FilmSettings& settings) {
  const char* encoding =
      gif ? "-vf split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=bayer:bayer_scale=4 -f gif"
          // Players want even sides, and the colours of high-definition video.
          : "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709 -c:v libx264 -crf {} "
            "-pix_fmt yuv420p -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 "
            "-movflags +faststart -f mp4";
  const std::string options =
      fmt::format("ffmpeg -v error -y -f rawvideo -pix_fmt rgb24 -s {}x{} -r {} -i pipe:0 {}",
                  settings.size.x, settings.size.y, settings.frames_per_second,
                  fmt::format(fmt::runtime(encoding), settings.crf));
  std::vector<std::string> arguments;
  for (const std::string_view option : split(options, ' ')) arguments.emplace_back(option);
  // Or a name with a colon or a leading dash would be taken for something else.
  arguments.push_back("file:" + output.string());
  return arguments;
}

class Ffmpeg final : public Film {
 public:
  Ffmpeg(const Path& path, bool gif, const FilmSettings& settings)
      : path_(path), partial_(fmt::format("{}.{}.part", path.string(), getpid())) {
    {
      const Replacement writable(path);
    }
    // A socket, unlike a pipe, can be written to without a signal if the reader has died.
    std::array<int, 2> ends{};
    if (complaints_ < 0 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
      throw std::system_error(errno, std::generic_category(), "cannot start ffmpeg");
    }
    frames_.reset(ends[0]);
    start(ffmpeg_arguments(partial_, gif, settings), Descriptor(ends[1]));
  }

  Ffmpeg(const Ffmpeg&) = delete;
  Ffmpeg& operator=(const Ffmpeg&) = delete;

  ~Ffmpeg() override {
    if (child_ != 0) kill(child_, SIGKILL);
    ended_well();
    std::error_code ignored;
    fs::remove(partial_, ignored);
  }

  void add(const Image& image) override {
    for (std::span<const uint8_t> rest = image.bytes; !rest.empty();) {
      const ssize_t sent = send(frames_, rest.data(), rest.size(), MSG_NOSIGNAL);
      if (sent >= 0) {
        rest = rest.subspan(sent);
      } else if (errno != EINTR) {
        ended_well();
        fail();
      }
    }
  }

  void finish() override {
    if (!ended_well()) fail();
    fs::rename(partial_, path_);
  }

 private:
  void start(std::vector<std::string> arguments, const Descriptor& input) {
    std::vector<char*> pointers;
    pointers.reserve(arguments.size() + 1);
    for (std::string& argument : arguments) pointers.push_back(argument.data());
    pointers.push_back(nullptr);

    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, complaints_, STDERR_FILENO);
    // In a group of its own, so that Ctrl-C leaves it to finish the film.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    const int error =
        posix_spawnp(&child_, "ffmpeg", &files, &attributes, pointers.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    if (error == 0) return;
    throw InputError(fmt::format(
        "films need ffmpeg, which cannot be started ({}); install it (Debian: apt install ffmpeg), "
        "or write numbered pictures to a name that ends in .png",
        std::generic_category().message(error)));
  }

  bool ended_well() noexcept {
    frames_.reset();
    int status = -1;
    while (child_ != 0 && waitpid(child_, &status, 0) < 0 && errno == EINTR) {
    }
    child_ = 0;
    return status == 0;
  }

  [[noreturn]] void fail() const {
    std::array<char, 400> text{};
    const bool said = pread(complaints_, text.data(), text.size() - 1, 0) > 0;
    throw RunError(fmt::format("ffmpeg could not write '{}': {}", path_.string(),
                               said ? trim(text.data()) : "it stopped without saying why"));
  }

  Path path_;
  Path partial_;
  Descriptor frames_;
  Descriptor complaints_{memfd_create("ffmpeg", MFD_CLOEXEC)};
  pid_t child_ = 0;
};

}  // namespace

bool names_a_picture(const Path& path) {
  const std::string extension = extension_of(path);
  return extension == ".png" || extension == ".jpg" || extension == ".jpeg";
}

void write_picture(const Path& path, const Image& image) {
  std::string bytes;
  const auto append = [](void* to, void* data, int size) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(data), size);
  };
  const glm::ivec2 size = image.size;
  const uint8_t* pixels = image.bytes.data();
  const int written =
      extension_of(path) == ".png"
          ? stbi_write_png_to_func(append, &bytes, size.x, size.y, 3, pixels, 0)
          : stbi_write_jpg_to_func(append, &bytes, size.x, size.y, 3, pixels, kJpegQuality);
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

}  // namespace biotope
