#include "host/io/checkpoint.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <fstream>
#include <set>

#include <fmt/format.h>
#include <xxhash.h>
#include <zstd.h>
#include <nlohmann/json.hpp>

#include "biotope/error.hpp"
#include "host/io/limits.hpp"
#include "host/io/lines.hpp"
#include "host/io/scene_file.hpp"
#include "sim/engine/registry.hpp"

namespace biotope {
namespace {

using nlohmann::json;

static_assert(std::endian::native == std::endian::little, "checkpoints are little-endian");

constexpr std::string_view kMagic = "BIOTOPE\x1A";
constexpr uint64_t kVersion = 1;
constexpr uint32_t kMostWidth = 1 << 16;

/// Zstandard takes at least 4 bytes for a block of 128 KiB.
constexpr size_t kMostRatio = 1 << 15;

/// Thrown inside this file; `parse_checkpoint` adds the file's name and the remedy.
struct Damaged : std::runtime_error {
  using std::runtime_error::runtime_error;
};

class Writer {
 public:
  explicit Writer(const Path& path) : file_(path) { write(kMagic); }

  void word(uint64_t value) { write({reinterpret_cast<const char*>(&value), sizeof value}); }

  void block(std::string_view bytes) {
    word(bytes.size());
    write(bytes);
  }

  void finish() {
    word(XXH3_64bits_digest(checksum_.get()));
    file_.commit();
  }

 private:
  using Checksum = std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)>;

  static Checksum start_checksum() {
    Checksum state(XXH3_createState(), XXH3_freeState);
    if (XXH3_64bits_reset(state.get()) != XXH_OK) throw std::bad_alloc();
    return state;
  }

  void write(std::string_view bytes) {
    XXH3_64bits_update(checksum_.get(), bytes.data(), bytes.size());
    file_.write(bytes);
  }

  Replacement file_;
  Checksum checksum_ = start_checksum();
};

std::string_view take(std::string_view& rest, uint64_t size) {
  if (size > rest.size()) throw Damaged("it ends too soon");
  const std::string_view taken = rest.substr(0, size);
  rest.remove_prefix(size);
  return taken;
}

uint64_t take_word(std::string_view& rest) {
  uint64_t word = 0;
  std::memcpy(&word, take(rest, sizeof word).data(), sizeof word);
  return word;
}

std::string_view take_block(std::string_view& rest) { return take(rest, take_word(rest)); }

json describe(const TableData& table) {
  json columns = json::array();
  for (const ColumnData& column : table.columns) {
    columns.push_back({{"name", column.name},
                       {"type", kTypeNames[static_cast<size_t>(column.type)]},
                       {"width", column.width},
                       {"role", column.role == Role::kState ? "state" : "order"},
                       {"labels", column.labels}});
  }
  return {{"name", table.name}, {"rows", table.rows}, {"columns", columns}};
}

uint64_t count_in(const json& object, const char* key, double most) {
  const json& count = object.at(key);
  if (!count.is_number_unsigned() || count.get<double>() > most) {
    throw Damaged(fmt::format("'{}' is out of range", key));
  }
  return count.get<uint64_t>();
}

ColumnShape shape_of(const json& column) {
  const auto* type = std::ranges::find(kTypeNames, column.at("type").get<std::string>());
  const auto width = static_cast<uint32_t>(count_in(column, "width", kMostWidth));
  const bool is_state = column.at("role") == "state";
  if (type == std::end(kTypeNames) || width == 0 || (!is_state && column.at("role") != "order")) {
    throw Damaged("a column has no known shape");
  }
  return {column.at("name"), static_cast<Type>(type - std::begin(kTypeNames)), width,
          is_state ? Role::kState : Role::kOrder, column.at("labels")};
}

/// A world would check the first of two namesakes, and might then use the second.
void note_name(const std::string& name, std::set<std::string>& names) {
  if (!names.insert(name).second) throw Damaged(fmt::format("{} comes twice", excerpt(name)));
}

struct PackedColumn {
  TableData& table;
  ColumnShape shape;
  std::string_view frame;

  [[nodiscard]] size_t bytes() const { return size_of(shape.type) * shape.width * table.rows; }

  void unpack() const {
    std::byte* unpacked = table.add(shape).bytes.data();
    if (ZSTD_decompress(unpacked, bytes(), frame.data(), frame.size()) != bytes()) {
      throw Damaged(fmt::format("the column {} does not unpack", excerpt(shape.name)));
    }
  }
};

/// Adds the tables, still without columns.
std::vector<PackedColumn> find_columns(const json& tables, std::string_view rest,
                                       Snapshot& snapshot) {
  std::vector<PackedColumn> columns;
  std::set<std::string> table_names;
  for (const json& description : tables) {
    const auto rows = static_cast<Index>(count_in(description, "rows", 0x1p31));
    TableData& table = snapshot.add(description.at("name"), rows);
    note_name(table.name, table_names);
    std::set<std::string> names;
    for (const json& shape : description.at("columns")) {
      const PackedColumn column{table, shape_of(shape), take_block(rest)};
      note_name(column.shape.name, names);
      if (ZSTD_getFrameContentSize(column.frame.data(), column.frame.size()) != column.bytes() ||
          column.bytes() / kMostRatio > column.frame.size()) {
        throw Damaged(fmt::format("the column {} has the wrong size", excerpt(column.shape.name)));
      }
      columns.push_back(column);
    }
    // Nothing would back its number of rows.
    if (names.empty())
      throw Damaged(fmt::format("the table {} has no columns", excerpt(table.name)));
  }
  if (!rest.empty()) throw Damaged("it has more than its header lists");
  return columns;
}

Checkpoint read_contents(std::string_view bytes, const std::string& name, double room) {
  std::string_view rest = bytes.substr(kMagic.size());
  const uint64_t version = take_word(rest);
  if (version > kVersion) {
    throw InputError(
        fmt::format("{}: this checkpoint has format version {}, and this Biotope reads up to {}; "
                    "use a newer one",
                    name, version, kVersion));
  }
  if (version == 0) throw Damaged("it has no format version");
  std::string_view body = take(rest, rest.size() - sizeof(uint64_t));
  if (take_word(rest) != XXH3_64bits(bytes.data(), bytes.size() - sizeof(uint64_t))) {
    throw Damaged("its checksum does not match, so it was cut short or changed");
  }
  const json header = json::parse(take_block(body));
  Checkpoint checkpoint{{parse_scene(header.at("scene").get<std::string>(), name)},
                        header.at("run")};
  Clock& clock = checkpoint.snapshot.clock;
  clock.step = count_in(header, "step", kLastStep);
  clock.base_step = count_in(header, "base_step", static_cast<double>(clock.step));
  clock.base_time = header.at("base_time");
  const auto columns = find_columns(header.at("tables"), body, checkpoint.snapshot);
  double needed = 0;
  for (const PackedColumn& column : columns) needed += static_cast<double>(column.bytes());
  check_room(needed, room, name);
  for (const PackedColumn& column : columns) column.unpack();
  return checkpoint;
}

}  // namespace

void write_checkpoint(const Path& path, const Snapshot& snapshot, const std::string& run) {
  json tables = json::array();
  for (const TableData& table : snapshot.tables) tables.push_back(describe(table));
  const json header{{"run", run},
                    {"scene", format_scene(snapshot.scene)},
                    {"step", snapshot.clock.step},
                    {"base_step", snapshot.clock.base_step},
                    {"base_time", snapshot.clock.base_time},
                    {"tables", tables}};
  Writer writer(path);
  writer.word(kVersion);
  writer.block(header.dump(-1, ' ', false, json::error_handler_t::replace));
  std::string packed;
  for (const TableData& table : snapshot.tables) {
    for (const ColumnData& column : table.columns) {
      packed.resize(ZSTD_compressBound(column.bytes.size()));
      const size_t size =
          ZSTD_compress(packed.data(), packed.size(), column.bytes.data(), column.bytes.size(), 1);
      if (ZSTD_isError(size) != 0) {
        throw RunError(fmt::format("cannot pack '{}': {}", path.string(), ZSTD_getErrorName(size)));
      }
      writer.block({packed.data(), size});
    }
  }
  writer.finish();
}

Checkpoint parse_checkpoint(std::string_view bytes, const std::string& name, double room) {
  const auto damaged = [&](const std::exception& cause) {
    return InputError(
        fmt::format("{}: this checkpoint is damaged ({}); use an earlier one", name, cause.what()));
  };
  if (!bytes.starts_with(kMagic)) {
    throw InputError(fmt::format("{}: this is not a Biotope checkpoint", name));
  }
  try {
    return read_contents(bytes, name, room);
  } catch (const Damaged& cause) {
    throw damaged(cause);
  } catch (const json::exception& cause) {
    throw damaged(cause);
  }
}

Checkpoint read_checkpoint(const Path& path, double room) {
  check_room_to_read(path, room);
  const std::string bytes = read_file(path);
  Checkpoint checkpoint =
      parse_checkpoint(bytes, path.string(), room - static_cast<double>(bytes.size()));
  for (const WorldType* type : world_types()) {
    if (type->name == checkpoint.snapshot.scene.world && type->upgrade != nullptr)
      type->upgrade(checkpoint.snapshot);
  }
  return checkpoint;
}

bool is_checkpoint(const Path& path) {
  std::error_code ignored;
  if (path.extension() == ".ckpt") return true;
  if (!std::filesystem::is_regular_file(path, ignored)) return false;  // A pipe is read only once.
  std::string start(kMagic.size(), '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return start == kMagic;
}

}  // namespace biotope
