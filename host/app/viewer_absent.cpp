// Stands in for viewer/ in a build without it.
#include "host/app/commands.hpp"
#include "sim/core/error.hpp"

namespace biotope {
namespace {

constexpr const char* kAbsent =
    "this build has no viewer; configure it with -DBIOTOPE_VIEWER=ON and build again";

}  // namespace

int render_command(const RenderOptions& /*options*/) { throw InputError(kAbsent); }

}  // namespace biotope
