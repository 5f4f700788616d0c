#pragma once

#include <functional>
#include <string_view>
#include <utility>

#include <fmt/format.h>

namespace biotope {

/// Hands text on in pieces, so that a large file is never whole in memory.
class Printer {
 public:
  explicit Printer(std::function<void(std::string_view)> write) : write_(std::move(write)) {}

  template <class... Values>
  void print(fmt::format_string<Values...> format, Values&&... values) {
    fmt::format_to(fmt::appender(text_), format, std::forward<Values>(values)...);
    if (text_.size() >= kPieceBytes) flush();
  }

  /// Call at the end.
  void flush() {
    write_({text_.data(), text_.size()});
    text_.clear();
  }

 private:
  static constexpr size_t kPieceBytes = 1 << 20;

  std::function<void(std::string_view)> write_;
  fmt::memory_buffer text_;
};

}  // namespace biotope
