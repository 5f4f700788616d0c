// Tables as the library's users see and edit them.
#include <algorithm>
#include <cstring>
#include <tuple>

#include <fmt/format.h>

#include "host/lib/simulation.hpp"
#include "sim/engine/text.hpp"

namespace biotope {

/// Keeps the memory of one table's views alive.
struct ColumnView::Owner {
  explicit Owner(std::shared_ptr<SharedDevice> device)
      : shared(std::move(device)), version(shared->version) {}
  Owner(const Owner&) = delete;
  Owner& operator=(const Owner&) = delete;

  ~Owner() {
    const std::lock_guard lock(shared->mutex);
    columns.clear();
    copy.reset();
  }

  /// Puts the table of a snapshot on the device, apart from the world.
  void hold_copy(const Snapshot& snapshot, const std::string& name);

  static TableView view(const std::shared_ptr<Owner>& owner, const std::string& name);

  std::shared_ptr<SharedDevice> shared;
  uint64_t version;
  std::vector<LiveColumn> columns;
  std::optional<Table> copy;
  std::optional<Snapshot> before_edit;
};

namespace {

std::vector<std::string> state_tables(const Snapshot& snapshot) {
  std::vector<std::string> names;
  for (const TableData& table : snapshot.tables) {
    if (std::ranges::count(table.columns, Role::kState, &ColumnData::role) > 0)
      names.push_back(table.name);
  }
  return names;
}

ColumnView view_of(const LiveColumn& column, int gpu) {
  ColumnView view;
  view.name = column.shape.name;
  view.type = column.shape.type;
  view.rows = column.rows;
  view.device = gpu;
  view.pointer = column.data.get();
  view.labels = column.shape.labels;
  const int64_t width = column.shape.width;
  const auto stride = static_cast<int64_t>(column.stride);
  if (column.tiled) {
    view.shape = {divide_up(view.rows, stride), stride, width};
    view.strides = {stride * width, 1, stride};
  } else if (width == 1) {
    view.shape = {view.rows};
    view.strides = {1};
  } else {
    view.shape = {view.rows, width};
    view.strides = {1, stride};
  }
  return view;
}

/// The bytes from a column's first value to its last.
std::vector<std::byte> download_span(Device& device, const ColumnView& column) {
  int64_t span = 1;
  for (size_t axis = 0; axis < column.shape.size(); ++axis)
    span += (column.shape[axis] - 1) * column.strides[axis];
  std::vector<std::byte> bytes(column.rows == 0 ? 0 : span * size_of(column.type));
  device.download(bytes.data(), column.pointer, bytes.size());
  return bytes;
}

/// Calls `visit(in_column, in_rows)` with each value's offsets, in bytes.
template <class Visit>
void for_each_value(const ColumnView& column, const Visit& visit) {
  const size_t size = size_of(column.type);
  const bool tiled = column.shape.size() == 3;
  for (int64_t row = 0, width = column.width(); row < column.rows; ++row) {
    const int64_t first =
        tiled ? row / column.shape[1] * column.strides[0] + row % column.shape[1] : row;
    for (int64_t k = 0; k < width; ++k)
      visit((first + k * column.strides.back()) * size, (row * width + k) * size);
  }
}

void require_finite(const TableData& table) {
  for (const ColumnData& column : table.columns) {
    with_type(column.type, [&]<class T>(T) {
      const std::span values(reinterpret_cast<const T*>(column.bytes.data()),
                             size_t{table.rows} * column.width);
      const auto bad = std::ranges::find_if(values, [](T value) { return !std::isfinite(value); });
      if (bad == values.end()) return;
      throw InputError(fmt::format("the edit is refused: '{}' is {} in row {}", column.name, *bad,
                                   (bad - values.begin()) % table.rows));
    });
  }
}

}  // namespace

void ColumnView::Owner::hold_copy(const Snapshot& snapshot, const std::string& name) {
  const std::vector<std::string> names = state_tables(snapshot);
  if (std::ranges::count(names, name) == 0) {
    throw InputError(fmt::format("there is no table '{}'{} (this world has {})", name,
                                 suggestion(name, names), fmt::join(names, ", ")));
  }
  copy.emplace(*shared->device, snapshot.table(name)).list(snapshot.table(name).rows, columns);
}

TableView ColumnView::Owner::view(const std::shared_ptr<Owner>& owner, const std::string& name) {
  owner->shared->device->wait();
  TableView table{name, {}};
  for (const LiveColumn& column : owner->columns) {
    ColumnView& view = table.columns.emplace_back(view_of(column, owner->shared->gpu));
    view.owner_ = owner;
    view.writable = owner->before_edit.has_value();
  }
  return table;
}

TableView Simulation::State::view(const std::string& name, std::vector<LiveColumn> columns) const {
  const auto owner = std::make_shared<ColumnView::Owner>(shared);
  owner->columns = std::move(columns);
  return ColumnView::Owner::view(owner, name);
}

void ColumnView::used_on(void* stream) const {
  if (!owner_) return;
  const std::lock_guard lock(owner_->shared->mutex);
  owner_->shared->user_streams.insert(stream);
}

bool ColumnView::stale() const {
  if (!owner_) return true;
  const std::lock_guard lock(owner_->shared->mutex);
  return owner_->version != owner_->shared->version;
}

void ColumnView::require_fresh() const {
  if (stale())
    throw InputError(fmt::format("this view of '{}' is stale; ask for its table again", name));
}

void* ColumnView::checked(Type wanted, bool to_write) const {
  require_fresh();
  if (wanted != type) {
    throw InputError(fmt::format("the column '{}' holds {}, not {}", name,
                                 kTypeNames[static_cast<size_t>(type)],
                                 kTypeNames[static_cast<size_t>(wanted)]));
  }
  if (to_write && !writable)
    throw InputError(fmt::format("'{}' can be written only in an edit", name));
  return const_cast<void*>(pointer);
}

void ColumnView::copy_to_host(Type wanted, void* values) const {
  const auto lock = owner_ ? owner_->shared->lock() : std::unique_lock<std::recursive_mutex>();
  std::ignore = checked(wanted, false);
  const std::vector<std::byte> bytes = download_span(*owner_->shared->device, *this);
  for_each_value(*this, [&, size = size_of(type)](size_t in_column, size_t in_rows) {
    std::memcpy(static_cast<std::byte*>(values) + in_rows, &bytes[in_column], size);
  });
}

void ColumnView::copy_from_host(Type given, const void* values) const {
  const auto lock = owner_ ? owner_->shared->lock() : std::unique_lock<std::recursive_mutex>();
  void* to = checked(given, true);
  std::vector<std::byte> bytes = download_span(*owner_->shared->device, *this);
  for_each_value(*this, [&, size = size_of(type)](size_t in_column, size_t in_rows) {
    std::memcpy(&bytes[in_column], static_cast<const std::byte*>(values) + in_rows, size);
  });
  owner_->shared->device->upload(to, bytes.data(), bytes.size());
}

const ColumnView& TableView::column(const std::string& column_name) const {
  std::vector<std::string> names;
  for (const ColumnView& one : columns) {
    if (one.name == column_name) return one;
    names.push_back(one.name);
  }
  throw InputError(fmt::format("the table '{}' has no column '{}'{} (it has {})", name, column_name,
                               suggestion(column_name, names), fmt::join(names, ", ")));
}

std::vector<std::string> Simulation::table_names() const {
  const auto lock = state().shared->lock();
  return state_tables(state_->world().snapshot());
}

TableView Simulation::table(const std::string& name) const {
  const auto lock = state().shared->lock();
  const auto owner = std::make_shared<ColumnView::Owner>(state_->shared);
  state_->world().list_columns(owner->columns);
  std::erase_if(owner->columns, [&](const LiveColumn& column) { return column.table != name; });
  // A few small tables are kept on the host, or worked out when they are saved.
  if (owner->columns.empty()) owner->hold_copy(state_->world().snapshot(), name);
  return ColumnView::Owner::view(owner, name);
}

// An edit works on a copy, and builds a new world from it. So all the checks of a checkpoint apply,
// and a write that is refused, or comes late, cannot reach the running world.
TableView Simulation::begin_edit(const std::string& name) const {
  const auto lock = state().shared->lock();
  state_->require_intact();
  const auto owner = std::make_shared<ColumnView::Owner>(state_->shared);
  owner->hold_copy(owner->before_edit.emplace(state_->run.timeline->snapshot()), name);
  return ColumnView::Owner::view(owner, name);
}

void Simulation::end_edit(const TableView& edited) {
  const auto lock = state().shared->lock();
  const ColumnView::Owner* owner =
      edited.columns.empty() ? nullptr : edited.columns.front().owner_.get();
  if (owner == nullptr || !owner->before_edit || !owner->copy || owner->shared != state_->shared) {
    throw InputError("this table did not come from this simulation's begin_edit");
  }
  if (edited.stale())
    throw InputError("the edit is refused: the simulation has changed since it began");
  Snapshot snapshot = *owner->before_edit;
  require_finite(snapshot.table(owner->copy->name()) = owner->copy->download());
  Run rebuilt = rebuild_run(state_->run, std::move(snapshot));
  rebuilt.world->take_notices();  // The user has had them.
  rebuilt.notices = take_notices();
  state_->renderer.reset();
  std::swap(state_->run, rebuilt);
  ++state_->shared->version;
  if (state_->recorder) state_->recorder->note_change();
}

}  // namespace biotope
