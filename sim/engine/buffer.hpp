#pragma once

#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "sim/engine/device.hpp"

namespace biotope {

/// An array in a device's memory. It starts as zeros.
template <class T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  explicit Buffer(Device& device, size_t size = 0)
      : device_(&device), data_(static_cast<T*>(device.allocate(size * sizeof(T)))), size_(size) {}

  Buffer(Device& device, std::span<const T> values) : Buffer(device, values.size()) {
    upload(values);
  }

  Buffer(Buffer&& other) noexcept
      : device_(other.device_),
        data_(std::exchange(other.data_, nullptr)),
        size_(std::exchange(other.size_, 0)) {}

  Buffer& operator=(Buffer&& other) noexcept {
    std::swap(device_, other.device_);
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    return *this;
  }

  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer() { device_->release(data_, size_ * sizeof(T)); }

  [[nodiscard]] T* data() const { return data_; }
  [[nodiscard]] size_t size() const { return size_; }

  /// Makes room for `size` items. If it has to grow, the contents are lost.
  T* reserve(size_t size) {
    if (size > size_) {
      *this = Buffer(*device_);  // First, so that the old and the new never both take room.
      *this = Buffer(*device_, size);
    }
    return data_;
  }

  void upload(std::span<const T> values) {
    device_->upload(data_, values.data(), values.size_bytes());
  }

  [[nodiscard]] std::vector<T> download() const {
    std::vector<T> values(size_);
    device_->download(values.data(), data_, size_ * sizeof(T));
    return values;
  }

  void write(const T& value, size_t at = 0) { device_->upload(data_ + at, &value, sizeof(T)); }

  [[nodiscard]] T read(size_t at = 0) const { return device_->read(data_ + at); }

  /// Sets every byte. Unlike an upload, this can be replayed.
  void fill_bytes(uint8_t byte) { device_->fill(data_, byte, size_ * sizeof(T)); }

 private:
  Device* device_;
  T* data_;
  size_t size_;
};

}  // namespace biotope
