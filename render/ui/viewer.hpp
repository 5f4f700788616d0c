#pragma once

#include "render/ui/session.hpp"
#include "render/view.hpp"
#include "render/window.hpp"

namespace biotope::ui {

/// Shows a session until the window is closed or the session is over.
void run_viewer(Window& window, Session& session, const Quality& quality,
                const BridgeMaker& bridges);

}  // namespace biotope::ui
