#include "host/io/checkpoint.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <fstream>

#include <fmt/format.h>
#include <xxhash.h>
#include <zstd.h>
#include <nlohmann/json.hpp>

#include "host/io/scene_file.hpp"
#include "sim/core/error.hpp"
#include "sim/core/world_type.hpp"

namespace biotope {
namespace {

using nlohmann::json;

static_assert(std::endian::native == std::endian::little, "checkpoints are little-endian");

constexpr std::string_view kMagic = "BIOTOPE\x1A";
constexpr uint64_t kVersion = 1;
constexpr uint32_t kMostWidth = 1 << 20;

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
  if (type == std::end(kTypeNames) || width == 0) throw Damaged("a column has no known shape");
  return {column.at("name"), static_cast<Type>(type - std::begin(kTypeNames)), width,
          column.at("role") == "state" ? Role::kState : Role::kOrder, column.at("labels")};
}

void read_table(const json& description, std::string_view& rest, double& room, Snapshot& snapshot) {
  const auto rows = static_cast<Index>(count_in(description, "rows", 0x1p31));
  TableData& table = snapshot.add(description.at("name"), rows);
  for (const json& column : description.at("columns")) {
    const ColumnShape shape = shape_of(column);
    const std::string_view packed = take_block(rest);
    const size_t bytes = size_of(shape.type) * shape.width * rows;
    if (ZSTD_getFrameContentSize(packed.data(), packed.size()) != bytes) {
      throw Damaged(fmt::format("the column '{}' has the wrong size", shape.name));
    }
    SetUp{.room = room}.require_room(static_cast<double>(bytes), "the checkpoint's columns");
    room -= static_cast<double>(bytes);
    std::byte* unpacked = table.add(shape).bytes.data();
    if (ZSTD_decompress(unpacked, bytes, packed.data(), packed.size()) != bytes) {
      throw Damaged(fmt::format("the column '{}' does not unpack", shape.name));
    }
  }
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
  for (const json& table : header.at("tables")) read_table(table, body, room, checkpoint.snapshot);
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
  return parse_checkpoint(read_file(path), path.string(), room);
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
