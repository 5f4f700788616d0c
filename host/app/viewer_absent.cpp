// Stands in for viewer/ in a build without it.
#include "host/app/commands.hpp"
#include "sim/core/error.hpp"

namespace biotope {
namespace {

constexpr const char* kAbsent =
    "this build has no viewer; configure it with -DBIOTOPE_VIEWER=ON and build again";

}  // namespace

int default_command() {
  RunOptions options;
  options.source.name = "plasma";
  return run_command(options);
}

int view_command(const ViewOptions& /*options*/) { throw InputError(kAbsent); }

int render_command(const RenderOptions& /*options*/) { throw InputError(kAbsent); }

}  // namespace biotope
