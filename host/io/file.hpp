// Files, with every call checked and nothing lost when one fails.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace biotope {

using Path = std::filesystem::path;

/// Owns a file descriptor. Failing to open is an InputError; failing to write is a RunError.
class File {
 public:
  /// `flags` are those of open(2). Messages call the file `shown_as`, if that is given.
  File(const Path& path, int flags, const Path& shown_as = {});
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  /// A file without a name, for what another program reads or prints.
  static File in_memory();

  [[nodiscard]] int descriptor() const { return descriptor_; }
  [[nodiscard]] std::uint64_t size() const;
  std::string read_all();

  /// Writes all of it or throws.
  void write(std::string_view bytes);

  // These leave the position alone.
  void write_at(std::uint64_t offset, std::string_view bytes);
  void read_at(std::uint64_t offset, void* to, std::size_t size);

  void rewind();
  void truncate(std::uint64_t size);
  void sync();

  /// False if another process holds the lock. It ends with this object, or with the process.
  [[nodiscard]] bool try_lock() const;

 private:
  File(int descriptor, std::string name) : name_(std::move(name)), descriptor_(descriptor) {}

  [[noreturn]] void fail(std::string_view action) const;

  std::string name_;
  int descriptor_;
};

/// Makes an `--out` folder if need be, and keeps other processes out of it while `lock` lasts.
void lock_folder(const Path& folder, std::optional<File>& lock);

/// In lower case, with its dot.
std::string extension_of(const Path& path);

std::string read_file(const Path& path);

/// A text file as people save it: without its byte-order mark, UTF-16 converted, and with '\n' for
/// every kind of line end.
std::string read_text(const Path& path);

/// Writes beside `path` and takes its place on `commit`, so that `path` is always a whole file.
class Replacement {
 public:
  explicit Replacement(const Path& path);
  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;
  ~Replacement();

  void write(std::string_view bytes) { file_.write(bytes); }
  void commit();

  /// Whether `path` is what a killed process left of a replacement.
  static bool is_leftover(const Path& path);

 private:
  Path path_;
  Path temporary_;  ///< Empty once committed, or when writing straight to a device or a pipe.
  File file_;
};

void write_file(const Path& path, std::string_view bytes);

}  // namespace biotope
