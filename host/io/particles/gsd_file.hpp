// GSD's container, version 2: a header, a list of names, chunks of data, and an index of the
// chunks.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/io/file.hpp"

namespace biotope {

/// An array of `rows` x `columns` values, in row order.
struct GsdChunk {
  enum class Type : uint8_t { kU8 = 1, kU32 = 3, kU64 = 4, kI8 = 5, kI32 = 7, kF32 = 9, kF64 = 10 };

  uint16_t name;  ///< Its place among the file's names.
  Type type;
  uint64_t rows;
  uint32_t columns;
  std::string bytes;
};

/// The chunks of a frame, in the order of their names. The first must be its step.
using GsdFrame = std::vector<GsdChunk>;

/// A whole file of one frame, in HOOMD-blue's schema.
std::string new_gsd_file(std::span<const std::string_view> names, const GsdFrame& frame);

/// Reads frames of, and adds frames to, a file that `new_gsd_file` began. A frame counts only once
/// the header has been rewritten, in one small write, so a reader or a kill never meets half of
/// one.
class GsdFile {
 public:
  enum class Access : bool { kRead, kAppend };

  explicit GsdFile(const Path& path, Access access = Access::kAppend);

  [[nodiscard]] uint64_t frames() const { return entries_.back().frame + 1; }

  /// Throws an InputError if a chunk does not lie in the file.
  GsdFrame read(uint64_t frame);

  void append(const GsdFrame& frame);

  /// Leaves the file as it was before the first frame from `step` on. Returns false, and changes
  /// nothing, if that is its first frame.
  bool drop_from(uint64_t step);

  void sync() { file_.sync(); }

  struct Entry {
    uint64_t frame;
    uint64_t rows;
    uint64_t location;
    uint32_t columns;
    uint16_t name;
    GsdChunk::Type type;
    uint8_t flags = 0;
  };

 private:
  /// Makes the header point at the entries, in an index that starts at `location`.
  void commit(uint64_t location);

  std::string name_;
  File file_;
  uint64_t index_location_ = 0;
  std::vector<Entry> entries_;
};

}  // namespace biotope
