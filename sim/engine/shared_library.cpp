#include "sim/engine/shared_library.hpp"

#include <dlfcn.h>

#include <fmt/format.h>

#include "biotope/error.hpp"

namespace biotope {

SharedLibrary::SharedLibrary(const char* name, const std::string& need, const std::string& remedy)
    : handle_(dlopen(name, RTLD_NOW | RTLD_LOCAL)) {
  if (handle_ != nullptr) return;
  throw InputError(fmt::format("{}, which did not load ({}); {}", need, dlerror(), remedy));
}

SharedLibrary::Function SharedLibrary::function(const char* name) const {
  void* address = dlsym(handle_, name);
  if (address == nullptr) throw RunError(dlerror());
  return {address};
}

}  // namespace biotope
