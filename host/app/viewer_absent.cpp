// Stands in for viewer/ in a build without it.
#include "biotope/error.hpp"
#include "host/app/commands.hpp"

namespace biotope {
namespace {

constexpr const char* kAbsent =
    "this build has no viewer; configure it with -DBIOTOPE_VIEWER=ON and build again";

}  // namespace

int default_command() {
  RunArguments options;
  options.source.name = "plasma";
  return run_command(options);
}

int view_command(const ViewArguments& /*options*/) { throw InputError(kAbsent); }

int demo_command(const DemoArguments& /*options*/) { throw InputError(kAbsent); }

int render_command(const RenderArguments& /*options*/) { throw InputError(kAbsent); }

}  // namespace biotope
