#include "host/io/provenance.hpp"

#include <algorithm>

#include "host/io/scene_file.hpp"
#include "sim/engine/text.hpp"

namespace biotope {
namespace {

/// Between the scene and the script. TOML writes it only as an escape.
constexpr char kDivider = '\0';

}  // namespace

std::optional<Provenance> Provenance::of(const Snapshot& snapshot) {
  const TableData* table = snapshot.find(kTable);
  if (table == nullptr) return std::nullopt;
  const auto bytes = table->column("text").plane<uint8_t>();
  const std::string text(bytes.begin(), bytes.end());
  const size_t divider = std::min(text.find(kDivider), text.size());
  Provenance provenance{std::nullopt, text.substr(std::min(divider + 1, text.size()))};
  if (divider > 0) provenance.start = parse_scene(text.substr(0, divider), "the stored provenance");
  return provenance;
}

TableData Provenance::table() const {
  const std::string text = (start ? format_scene(*start) : "") + kDivider + history;
  TableData table{kTable, static_cast<Index>(text.size())};
  std::ranges::copy(text, table.add<uint8_t>("text", 1, Role::kOrder).plane<uint8_t>().begin());
  return table;
}

bool Provenance::continues(const Provenance& earlier, uint64_t step) const {
  if (!history.starts_with(earlier.history)) return false;
  const std::string_view later = std::string_view(history).substr(earlier.history.size());
  return parse_number<uint64_t>(later.substr(0, later.find(' '))).value_or(step) >= step;
}

}  // namespace biotope
