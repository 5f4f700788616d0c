#include "host/io/file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <system_error>

#include <fmt/format.h>
#include <utf8.h>

#include "biotope/error.hpp"
#include "sim/engine/text.hpp"

namespace biotope {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kPartial = ".partial";

std::string last_error() { return std::generic_category().message(errno); }

std::string utf16_to_utf8(std::string_view bytes, const Path& path) {
  std::u16string units(bytes.size() / 2, 0);
  std::memcpy(units.data(), bytes.data(), 2 * units.size());
  if (units[0] == 0xFFFE)
    std::ranges::transform(units, units.begin(),
                           [](char16_t unit) { return __builtin_bswap16(unit); });
  try {
    return utf8::utf16to8(units);
  } catch (const utf8::exception&) {
    throw InputError(fmt::format("cannot read '{}': it is not valid UTF-16", path.string()));
  }
}

/// Renaming onto a link would cut it, so replace what it points to.
Path followed(const Path& path) {
  std::error_code error;
  const Path target = fs::is_symlink(path, error) ? fs::canonical(path, error) : path;
  return error ? path : target;
}

Path temporary_beside(const Path& path) {
  std::error_code ignored;
  if (fs::exists(path, ignored) && !fs::is_regular_file(path, ignored)) return {};
  return fmt::format("{}.{}{}", path.string(), getpid(), kPartial);
}

}  // namespace

File::File(const Path& path, int flags, const Path& shown_as)
    : name_(shown_as.empty() ? path : shown_as),
      descriptor_(open(path.c_str(), flags | O_CLOEXEC, 0666)) {
  if (descriptor_ >= 0) return;
  if (errno == ENOSPC || errno == EDQUOT) fail("write");
  throw InputError(fmt::format("cannot {} '{}': {}",
                               (flags & O_ACCMODE) == O_RDONLY ? "open" : "write", name_,
                               last_error()));
}

File::~File() { close(descriptor_); }

File File::in_memory() {
  const int descriptor = memfd_create("biotope", MFD_CLOEXEC);
  if (descriptor < 0) throw RunError("cannot make a temporary file: " + last_error());
  return {descriptor, "a temporary file"};
}

void File::fail(std::string_view action) const {
  throw RunError(fmt::format("cannot {} '{}': {}", action, name_, last_error()));
}

uint64_t File::size() const {
  struct stat status{};
  if (fstat(descriptor_, &status) != 0) fail("examine");
  return static_cast<uint64_t>(status.st_size);
}

std::string File::read_all() {
  // One byte more than the size, to meet the end without growing. A pipe has no size.
  std::string bytes(size() + 1, '\0');
  for (size_t filled = 0;;) {
    if (filled == bytes.size()) bytes.resize(2 * filled + 4096);
    const ssize_t got = read(descriptor_, bytes.data() + filled, bytes.size() - filled);
    if (got == 0) {
      bytes.resize(filled);
      return bytes;
    }
    if (got < 0 && errno != EINTR) {
      throw InputError(fmt::format("cannot read '{}': {}", name_, last_error()));
    }
    if (got > 0) filled += static_cast<size_t>(got);
  }
}

void File::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail("write");
    if (written > 0) bytes.remove_prefix(static_cast<size_t>(written));
  }
}

void File::write_at(uint64_t offset, std::string_view bytes) {
  for (size_t done = 0; done < bytes.size();) {
    const ssize_t written = pwrite(descriptor_, bytes.data() + done, bytes.size() - done,
                                   static_cast<off_t>(offset + done));
    if (written < 0 && errno != EINTR) fail("write");
    if (written > 0) done += static_cast<size_t>(written);
  }
}

void File::read_at(uint64_t offset, void* to, size_t size) {
  for (size_t done = 0; done < size;) {
    const ssize_t got = pread(descriptor_, static_cast<char*>(to) + done, size - done,
                              static_cast<off_t>(offset + done));
    if (got == 0) throw InputError(fmt::format("'{}' is cut short", name_));
    if (got < 0 && errno != EINTR) fail("read");
    if (got > 0) done += static_cast<size_t>(got);
  }
}

void File::rewind() {
  if (lseek(descriptor_, 0, SEEK_SET) != 0) fail("read");
}

void File::truncate(uint64_t size) {
  if (ftruncate(descriptor_, static_cast<off_t>(size)) != 0) fail("shorten");
}

void File::sync() {
  // EINVAL: a pipe, or a file system that has nothing to sync.
  if (fsync(descriptor_) != 0 && errno != EINVAL) fail("write");
}

bool File::try_lock() const {
  // A file system without locks must not stop a run.
  return flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

void lock_folder(const Path& folder, std::optional<File>& lock) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) {
    throw InputError(
        fmt::format("cannot make the folder '{}': {}", folder.string(), error.message()));
  }
  if (!lock.emplace(folder, O_RDONLY | O_DIRECTORY).try_lock()) {
    throw InputError(
        fmt::format("another Biotope is writing to '{}'; choose another --out", folder.string()));
  }
}

std::string extension_of(const Path& path) { return lower_case(path.extension().string()); }

std::string read_file(const Path& path) {
  std::error_code ignored;
  // Some never end.
  if (fs::is_character_file(path, ignored) || fs::is_block_file(path, ignored)) {
    throw InputError(fmt::format("cannot read '{}': it is a device, not a file", path.string()));
  }
  return File(path, O_RDONLY).read_all();
}

std::string read_text(const Path& path) {
  std::string text = read_file(path);
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    text = utf16_to_utf8(text, path);
  }
  size_t kept = 0;
  for (size_t at = text.starts_with("\xEF\xBB\xBF") ? 3 : 0; at < text.size(); ++at) {
    if (text[at] == '\r' && text[at + 1] == '\n') continue;
    text[kept++] = text[at] == '\r' ? '\n' : text[at];
  }
  text.resize(kept);
  return text;
}

Replacement::Replacement(const Path& path)
    : path_(followed(path)),
      temporary_(temporary_beside(path_)),
      file_(temporary_.empty() ? path_ : temporary_, O_WRONLY | O_CREAT | O_TRUNC, path) {}

Replacement::~Replacement() {
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void Replacement::commit() {
  if (temporary_.empty()) return;
  file_.sync();
  if (rename(temporary_.c_str(), path_.c_str()) != 0) {
    throw RunError(fmt::format("cannot write '{}': {}", path_.string(), last_error()));
  }
  temporary_.clear();
  File(fs::absolute(path_).parent_path(), O_RDONLY | O_DIRECTORY).sync();
}

bool Replacement::is_leftover(const Path& path) { return path.extension() == kPartial; }

void write_file(const Path& path, std::string_view bytes) {
  Replacement file(path);
  file.write(bytes);
  file.commit();
}

}  // namespace biotope
