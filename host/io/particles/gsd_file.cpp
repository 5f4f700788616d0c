// The header claims only the entries in use, and the index has room up to the next power of two.
// When that is full, a larger index follows the frame that needed it.
#include "host/io/particles/gsd_file.hpp"

#include <fcntl.h>

#include <bit>
#include <cstring>

#include <fmt/format.h>

#include "biotope/error.hpp"
#include "sim/engine/portable.hpp"

namespace biotope {
namespace {

using Entry = GsdFile::Entry;

struct Header {
  uint64_t magic = 0x65DF65DF65DF65DF;
  uint64_t index_location = 0;
  uint64_t index_entries = 0;
  uint64_t names_location = sizeof(Header);
  uint64_t names_size = 0;  ///< In units of kNameUnit.
  uint32_t schema_version = 1 << 16 | 4;
  uint32_t gsd_version = 2 << 16;
  char application[64] = "Biotope";
  char schema[64] = "hoomd";
  char reserved[80] = {};
};

constexpr size_t kNameUnit = 64;

static_assert(sizeof(Header) == 256 && sizeof(Entry) == 32);
static_assert(std::endian::native == std::endian::little);

template <class T>
std::string_view bytes_of(const T* items, size_t count = 1) {
  return {reinterpret_cast<const char*>(items), count * sizeof(T)};
}

size_t room_for(size_t entries) { return entries == 0 ? 0 : std::bit_ceil(entries); }

std::string whole_index(std::vector<Entry> entries) {
  entries.resize(room_for(entries.size()));
  return std::string(bytes_of(entries.data(), entries.size()));
}

/// Lists a frame whose chunks start at `location`, and returns where they end.
uint64_t add_entries(const GsdFrame& frame, uint64_t location, std::vector<Entry>& entries) {
  const uint64_t number = entries.empty() ? 0 : entries.back().frame + 1;
  for (const GsdChunk& chunk : frame) {
    entries.push_back({number, chunk.rows, location, chunk.columns, chunk.name, chunk.type});
    location += chunk.bytes.size();
  }
  return location;
}

uint64_t end_of(const Entry& entry) {
  using enum GsdChunk::Type;
  const bool wide = entry.type == kU64 || entry.type == kF64;
  const bool narrow = entry.type == kU8 || entry.type == kI8;
  return entry.location + entry.rows * entry.columns * (wide ? 8 : (narrow ? 1 : 4));
}

}  // namespace

std::string new_gsd_file(std::span<const std::string_view> names, const GsdFrame& frame) {
  std::string bytes(sizeof(Header), '\0');
  for (const std::string_view name : names) bytes.append(name).push_back('\0');
  bytes.resize(round_up(bytes.size() + 1, kNameUnit));
  Header header{.names_size = (bytes.size() - sizeof(Header)) / kNameUnit};
  std::vector<Entry> entries;
  header.index_location = add_entries(frame, bytes.size(), entries);
  header.index_entries = entries.size();
  bytes.replace(0, sizeof header, bytes_of(&header));
  for (const GsdChunk& chunk : frame) bytes += chunk.bytes;
  bytes += whole_index(entries);
  return bytes;
}

GsdFile::GsdFile(const Path& path, Access access)
    : name_(path), file_(path, access == Access::kRead ? O_RDONLY : O_RDWR) {
  const uint64_t size = file_.size();
  Header header;
  if (size >= sizeof header) file_.read_at(0, &header, sizeof header);
  const bool ours =
      header.magic == Header{}.magic && header.index_entries > 0 &&
      std::memcmp(header.application, Header{}.application, sizeof header.application) == 0 &&
      header.index_location <= size &&
      header.index_entries <= (size - header.index_location) / sizeof(Entry);
  if (ours) {
    entries_.resize(header.index_entries);
    file_.read_at(header.index_location, entries_.data(), entries_.size() * sizeof(Entry));
  }
  if (!ours || entries_.back().location == 0 || entries_.back().frame >= entries_.size()) {
    throw InputError(fmt::format("'{}' is damaged, or another program has {}", name_,
                                 access == Access::kRead ? "written it; convert it to XYZ"
                                                         : "changed it; move it away to go on"));
  }
  index_location_ = header.index_location;
}

GsdFrame GsdFile::read(uint64_t frame) {
  const uint64_t size = file_.size();
  GsdFrame chunks;
  for (const Entry& entry : entries_) {
    if (entry.frame != frame) continue;
    const bool fits = entry.location <= size && entry.rows <= size / std::max(entry.columns, 1U);
    if (!fits || end_of(entry) > size) throw InputError(fmt::format("'{}' is cut short", name_));
    std::string bytes(end_of(entry) - entry.location, '\0');
    file_.read_at(entry.location, bytes.data(), bytes.size());
    chunks.push_back({entry.name, entry.type, entry.rows, entry.columns, std::move(bytes)});
  }
  return chunks;
}

void GsdFile::append(const GsdFrame& frame) {
  const size_t before = entries_.size();
  const uint64_t start = file_.size();
  try {
    const uint64_t end = add_entries(frame, start, entries_);
    for (size_t k = 0; k < frame.size(); ++k)
      file_.write_at(entries_[before + k].location, frame[k].bytes);
    if (entries_.size() > room_for(before)) {
      file_.write_at(end, whole_index(entries_));
      return commit(end);
    }
    file_.write_at(index_location_ + before * sizeof(Entry),
                   bytes_of(&entries_[before], frame.size()));
    commit(index_location_);
  } catch (const RunError&) {
    entries_.resize(before);
    file_.truncate(start);
    throw;
  }
}

bool GsdFile::drop_from(uint64_t step) {
  size_t kept = 0;
  uint64_t index = 0;
  uint64_t end = 0;
  while (kept < entries_.size()) {
    uint64_t its_step = 0;
    file_.read_at(entries_[kept].location, &its_step, sizeof its_step);
    if (its_step >= step) break;
    const size_t before = kept;
    while (kept < entries_.size() && entries_[kept].frame == entries_[before].frame) ++kept;
    end = end_of(entries_[kept - 1]);
    if (kept <= room_for(before)) continue;
    index = end;
    end += room_for(kept) * sizeof(Entry);
  }
  if (kept == 0) return false;
  entries_.resize(kept);
  commit(index);
  file_.write_at(index, whole_index(entries_));
  file_.truncate(end);
  return true;
}

void GsdFile::commit(uint64_t location) {
  const uint64_t index[] = {location, entries_.size()};
  file_.write_at(offsetof(Header, index_location), bytes_of(index, 2));
  index_location_ = location;
}

}  // namespace biotope
