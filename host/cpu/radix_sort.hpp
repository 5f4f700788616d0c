#pragma once

#include <algorithm>
#include <vector>

#include "host/cpu/threads.hpp"
#include "sim/engine/buffer.hpp"

namespace biotope {

/// A stable, parallel, least-significant-digit sort that reports where each key came from.
template <class Key>
class RadixSort {
 public:
  RadixSort(Device& device, Threads& threads)
      : threads_(threads), spare_keys_(device), spare_order_(device) {}

  void operator()(const Key* keys, Key* sorted, Index* order, Index count, int bits) {
    const int passes = std::max(1, divide_up(bits, kMostDigitBits));
    const int digit_bits = divide_up(bits, passes);
    Key* spare_keys = spare_keys_.reserve(passes > 1 ? count : 0);
    Index* spare_order = spare_order_.reserve(passes > 1 ? count : 0);
    const Index* from_order = nullptr;
    for (int pass = 0; pass < passes; ++pass) {
      const bool to_result = (passes - pass) % 2 == 1;
      Key* to_keys = to_result ? sorted : spare_keys;
      Index* to_order = to_result ? order : spare_order;
      sort_digit({keys, from_order, to_keys, to_order, count, pass * digit_bits, 1U << digit_bits});
      keys = to_keys;
      from_order = to_order;
    }
  }

 private:
  static constexpr int kMostDigitBits = 11;
  static constexpr Index kLeastPart = 16384;

  struct Pass {
    const Key* keys;
    const Index* order;  ///< Null in the first pass, where it is 0, 1, 2...
    Key* to_keys;
    Index* to_order;
    size_t count;
    int shift;
    uint32_t digits;

    [[nodiscard]] size_t digit(Key key) const { return (key >> shift) & (digits - 1); }
  };

  void sort_digit(const Pass& shared) {
    const size_t parts = std::clamp<size_t>(shared.count / kLeastPart, 1, threads_.count());
    const auto edge = [&](size_t part) { return shared.count * part / parts; };
    places_.assign(parts * shared.digits, 0);
    threads_.run(parts, [&](size_t part, uint32_t) {
      const Pass pass = shared;
      Index* tally = &places_[part * pass.digits];
      for (size_t i = edge(part), end = edge(part + 1); i < end; ++i) {
        ++tally[pass.digit(pass.keys[i])];
      }
    });
    Index place = 0;
    for (size_t digit = 0; digit < shared.digits; ++digit) {
      for (size_t part = 0; part < parts; ++part) {
        const Index tally = std::exchange(places_[part * shared.digits + digit], place);
        place += tally;
      }
    }
    threads_.run(parts, [&](size_t part, uint32_t) {
      const Pass pass = shared;
      Index* next = &places_[part * pass.digits];
      for (size_t i = edge(part), end = edge(part + 1); i < end; ++i) {
        const Key key = pass.keys[i];
        const Index to = next[pass.digit(key)]++;
        pass.to_keys[to] = key;
        pass.to_order[to] = pass.order != nullptr ? pass.order[i] : static_cast<Index>(i);
      }
    });
  }

  Threads& threads_;
  Buffer<Key> spare_keys_;
  Buffer<Index> spare_order_;
  std::vector<Index> places_;
};

}  // namespace biotope
