#pragma once

#include <string>

namespace biotope {

/// A library that only some scenes need, opened when one does. It stays open.
class SharedLibrary {
 public:
  /// If it does not load, throws an InputError that starts with `need` and ends with `remedy`.
  SharedLibrary(const char* name, const std::string& need, const std::string& remedy);

  /// Converts to a pointer to any function.
  struct Function {
    void* address;

    template <class Signature>
    operator Signature*() const {  // NOLINT(google-explicit-constructor)
      return reinterpret_cast<Signature*>(address);
    }
  };

  [[nodiscard]] Function function(const char* name) const;

 private:
  void* handle_;
};

}  // namespace biotope
