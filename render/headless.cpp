#include "render/headless.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <vector>

#include <EGL/egl.h>
#include <EGL/eglext.h>

#include "biotope/error.hpp"
#include "render/gl.hpp"

namespace biotope {
namespace {

constexpr const char* kRemedy =
    "; install your GPU's driver, or Mesa (Debian: libegl1 libegl-mesa0 libgl1-mesa-dri)";

GLADapiproc find_function(const char* name) {
  // Never closed: drivers leave threads and exit handlers behind.
  static void* const library = dlopen("libEGL.so.1", RTLD_LAZY);
  if (library == nullptr) throw RunError(std::string("drawing needs libEGL.so.1") + kRemedy);
  const auto find = reinterpret_cast<PFNEGLGETPROCADDRESSPROC>(dlsym(library, "eglGetProcAddress"));
  const GLADapiproc found = find == nullptr ? nullptr : find(name);
  return found != nullptr ? found : reinterpret_cast<GLADapiproc>(dlsym(library, name));
}

/// Null if this EGL lacks it.
template <class Function>
Function egl(const char* name) {
  return reinterpret_cast<Function>(find_function(name));
}

/// The GPU that CUDA uses comes first, and software last.
std::vector<EGLDeviceEXT> devices_by_merit(int cuda_gpu) {
  const auto list = egl<PFNEGLQUERYDEVICESEXTPROC>("eglQueryDevicesEXT");
  const auto text_of = egl<PFNEGLQUERYDEVICESTRINGEXTPROC>("eglQueryDeviceStringEXT");
  const auto number_of = egl<PFNEGLQUERYDEVICEATTRIBEXTPROC>("eglQueryDeviceAttribEXT");
  std::vector<EGLDeviceEXT> devices(64);
  EGLint count = 0;
  if (list == nullptr || text_of == nullptr || number_of == nullptr ||
      list(static_cast<EGLint>(devices.size()), devices.data(), &count) == EGL_FALSE) {
    return {};
  }
  devices.resize(count);
  std::ranges::stable_sort(devices, {}, [&](EGLDeviceEXT device) {
    EGLAttrib gpu = -1;
    if (number_of(device, EGL_CUDA_DEVICE_NV, &gpu) == EGL_TRUE && gpu == cuda_gpu) return 0;
    const char* listed = text_of(device, EGL_EXTENSIONS);
    const std::string_view extensions = listed == nullptr ? "" : listed;
    return extensions.find("EGL_MESA_device_software") == std::string_view::npos ? 1 : 2;
  });
  return devices;
}

}  // namespace

HeadlessContext::HeadlessContext(int cuda_gpu) {
  const bool opened =
      std::ranges::any_of(devices_by_merit(cuda_gpu),
                          [&](void* device) { return open(EGL_PLATFORM_DEVICE_EXT, device); }) ||
      open(EGL_PLATFORM_SURFACELESS_MESA, nullptr);
  if (!opened) throw RunError(std::string("no driver here offers OpenGL 4.5") + kRemedy);
  gl::load(find_function);
}

bool HeadlessContext::open(unsigned platform, void* device) {
  const auto display_of = egl<PFNEGLGETPLATFORMDISPLAYEXTPROC>("eglGetPlatformDisplayEXT");
  display_ = display_of == nullptr ? nullptr : display_of(platform, device, nullptr);
  if (display_ == nullptr ||
      egl<PFNEGLINITIALIZEPROC>("eglInitialize")(display_, nullptr, nullptr) == EGL_FALSE ||
      egl<PFNEGLBINDAPIPROC>("eglBindAPI")(EGL_OPENGL_API) == EGL_FALSE) {
    return false;
  }
  const std::array<EGLint, 7> wanted{EGL_CONTEXT_MAJOR_VERSION,
                                     4,
                                     EGL_CONTEXT_MINOR_VERSION,
                                     5,
                                     EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                     EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                     EGL_NONE};
  context_ = egl<PFNEGLCREATECONTEXTPROC>("eglCreateContext")(display_, EGL_NO_CONFIG_KHR,
                                                              EGL_NO_CONTEXT, wanted.data());
  return context_ != nullptr && make_current();
}

// NOLINTBEGIN(bugprone-exception-escape): the library has been found by now.
bool HeadlessContext::make_current() const noexcept {
  return egl<PFNEGLMAKECURRENTPROC>("eglMakeCurrent")(display_, EGL_NO_SURFACE, EGL_NO_SURFACE,
                                                      context_) == EGL_TRUE;
}

// The display stays initialised, since other contexts of this process share it.
HeadlessContext::~HeadlessContext() {
  egl<PFNEGLMAKECURRENTPROC>("eglMakeCurrent")(display_, EGL_NO_SURFACE, EGL_NO_SURFACE,
                                               EGL_NO_CONTEXT);
  egl<PFNEGLDESTROYCONTEXTPROC>("eglDestroyContext")(display_, context_);
}

CurrentContext::CurrentContext()
    : display_(egl<PFNEGLGETCURRENTDISPLAYPROC>("eglGetCurrentDisplay")()),
      draw_(egl<PFNEGLGETCURRENTSURFACEPROC>("eglGetCurrentSurface")(EGL_DRAW)),
      read_(egl<PFNEGLGETCURRENTSURFACEPROC>("eglGetCurrentSurface")(EGL_READ)),
      context_(egl<PFNEGLGETCURRENTCONTEXTPROC>("eglGetCurrentContext")()) {}

CurrentContext::~CurrentContext() {
  void* display =
      display_ != nullptr ? display_ : egl<PFNEGLGETCURRENTDISPLAYPROC>("eglGetCurrentDisplay")();
  if (display != nullptr)
    egl<PFNEGLMAKECURRENTPROC>("eglMakeCurrent")(display, draw_, read_, context_);
}
// NOLINTEND(bugprone-exception-escape)

}  // namespace biotope
