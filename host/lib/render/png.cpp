#include <stb_image_write.h>

#include "biotope/error.hpp"
#include "biotope/image.hpp"

namespace biotope {

std::string to_png(const Image& image) {
  if (image.width < 1 || image.height < 1 ||
      std::ssize(image.bytes) != int64_t{3} * image.width * image.height) {
    throw InputError("an image needs three bytes for each of its pixels");
  }
  std::string bytes;
  const auto append = [](void* to, void* data, int size) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(data), size);
  };
  if (stbi_write_png_to_func(append, &bytes, image.width, image.height, 3, image.bytes.data(), 0) ==
      0)
    throw std::bad_alloc();
  return bytes;
}

}  // namespace biotope
