#pragma once

#include <bit>
#include <vector>

#include "biotope/error.hpp"
#include "host/cpu/particles/clusters.hpp"

namespace biotope::particles {

/// Gives each image that a block meets a slot, in order of first appearance. It is asked about
/// every tile, which is too often for std::unordered_map.
class SlotMap {
 public:
  explicit SlotMap(std::vector<Image>& images) : images_(images) { rehash(); }

  uint32_t operator()(Image image) {
    Entry& entry = find(image);
    return entry.code == image.code ? entry.slot : add(image, entry);
  }

 private:
  static constexpr uint32_t kVacant = ~0U;

  struct Entry {
    uint32_t code = kVacant;
    uint32_t slot = 0;
  };

  [[gnu::noinline]] uint32_t add(Image image, Entry& entry) {
    const auto slot = static_cast<uint32_t>(images_.size());
    if (slot == Partner::kMostSlots)
      throw RunError("the particles have too many neighbours to list");
    entry = {image.code, slot};
    images_.push_back(image);
    if (images_.size() * 3 > entries_.size()) rehash();
    return slot;
  }

  Entry& find(Image image) {
    size_t at = (image.cluster() * 0x9E3779B9U + image.lowered_axes() * 0x6A09E667U) >> shift_;
    while (entries_[at].code != image.code && entries_[at].code != kVacant) {
      at = (at + 1) & (entries_.size() - 1);
    }
    return entries_[at];
  }

  void rehash() {
    entries_.assign(std::bit_ceil(8 * images_.size() + 2), {});
    shift_ = 32 - std::countr_zero(entries_.size());
    for (uint32_t slot = 0; slot < images_.size(); ++slot) {
      find(images_[slot]) = {images_[slot].code, slot};
    }
  }

  std::vector<Image>& images_;
  std::vector<Entry> entries_;
  int shift_ = 0;
};

}  // namespace biotope::particles
