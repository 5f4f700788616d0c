// Reading a text format line by line, with errors that say where.
#pragma once

#include <string>
#include <string_view>

namespace biotope {

/// A piece of a file, cut short and made printable, in quotes.
std::string excerpt(std::string_view text);

/// A copy is a bookmark. The text and the name must outlive it.
class Lines {
 public:
  Lines(std::string_view text, std::string_view name) : rest_(text), name_(name) {}

  [[nodiscard]] bool at_end() const { return rest_.empty(); }
  [[nodiscard]] std::string_view rest() const { return rest_; }

  /// Moves past blank lines, and says whether another line follows.
  bool skip_blank();

  /// Empty at the end.
  std::string_view next();

  /// These throw an InputError about the line last read.
  [[noreturn]] void refuse(const std::string& complaint) const;
  [[nodiscard]] double real(std::string_view word, std::string_view what) const;
  [[nodiscard]] std::int64_t whole(std::string_view word, std::string_view what) const;
  [[nodiscard]] std::int32_t integer(std::string_view word, std::string_view what) const;

  /// "FILE:LINE"
  [[nodiscard]] std::string place() const;

 private:
  std::string_view rest_;
  std::string_view name_;
  std::size_t number_ = 0;
};

}  // namespace biotope
