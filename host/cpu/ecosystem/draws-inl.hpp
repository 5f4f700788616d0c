// Philox is the dearest part of a step, and only agents need it. So their cells are compacted into
// full vectors, drawn for in one loop, and expanded again.
#if defined(BIOTOPE_ECOSYSTEM_DRAWS) == defined(HWY_TARGET_TOGGLE)
#ifdef BIOTOPE_ECOSYSTEM_DRAWS
#undef BIOTOPE_ECOSYSTEM_DRAWS
#else
#define BIOTOPE_ECOSYSTEM_DRAWS
#endif

#include <array>
#include <bit>

#include "host/cpu/ecosystem/words-inl.hpp"
#include "sim/ecosystem/decide.hpp"

HWY_BEFORE_NAMESPACE();
namespace biotope::ecosystem::HWY_NAMESPACE {

/// The words of the even lanes alone. x86 multiplies only those, so Philox needs no shuffle.
struct EvenWords {
  hn::Vec<Tag> v;

  EvenWords(hn::Vec<Tag> lanes) : v(lanes) {}
  EvenWords(uint32_t each) : v(hn::Set(Tag(), each)) {}
};

inline EvenWords operator^(const EvenWords& a, const EvenWords& b) { return a.v ^ b.v; }

inline Wide<EvenWords> multiply_wide(const EvenWords& a, const EvenWords& b) {
  const auto product = hn::BitCast(Tag(), hn::MulEven(a.v, b.v));
  return {product, hn::DupOdd(product)};
}

#if HWY_TARGET == HWY_AVX2

/// For each set of lanes, the lane that each takes its value from.
template <bool kExpands>
inline constexpr auto kSources = [] {
  std::array<std::array<uint8_t, kLanes>, 1 << kLanes> sources{};
  for (uint32_t bits = 0; bits < sources.size(); ++bits) {
    for (uint32_t rest = bits, rank = 0; rest != 0; rest &= rest - 1, ++rank) {
      const auto lane = static_cast<uint32_t>(std::countr_zero(rest));
      sources[bits][kExpands ? lane : rank] = static_cast<uint8_t>(kExpands ? rank : lane);
    }
  }
  return sources;
}();

template <bool kExpands>
Words shuffled(const Words& values, const Truths& lanes) {
  uint8_t bits[8];
  hn::StoreMaskBits(Tag(), lanes.m, bits);
  const auto sources = hn::LoadU(hn::Rebind<uint8_t, Tag>(), kSources<kExpands>[bits[0]].data());
  return hn::TableLookupLanes(values.v, hn::IndicesFromVec(Tag(), hn::PromoteTo(Tag(), sources)));
}

inline Words compress(const Words& values, const Truths& lanes) {
  return shuffled<false>(values, lanes);
}
inline Words expand(const Words& values, const Truths& lanes) {
  return shuffled<true>(values, lanes);
}

#else

inline Words compress(const Words& values, const Truths& lanes) {
  return hn::Compress(values.v, lanes.m);
}
inline Words expand(const Words& values, const Truths& lanes) {
  return hn::Vec<Tag>{_mm512_maskz_expand_epi32(lanes.m.raw, values.v.raw)};
}

#endif

/// `draws_of_step` for the agents in a part of a row. They are taken in the order of adding.
class AgentDraws {
 public:
  static constexpr Index kMostCells = 1024;

  void add(const Words& cells, const Truths& agents) {
    hn::StoreU(compress(cells, agents).v, Tag(), words_[0] + added_);
    added_ += hn::CountTrue(Tag(), agents.m);
  }

  void draw(const Jar& jar) {
    for (size_t k = 0; k < added_; k += kLanes) {
      const auto cells = hn::LoadU(Tag(), words_[0] + k);
      const auto even = draws_of_step(jar, EvenWords(cells));
      const auto odd = draws_of_step(jar, EvenWords(hn::DupOdd(cells)));
      BIOTOPE_UNROLL
      for (int w = 0; w < 4; ++w) {
        hn::StoreU(hn::OddEven(hn::DupEven(odd.word[w].v), even.word[w].v), Tag(), words_[w] + k);
      }
    }
  }

  Draws<Words> take(const Truths& agents) {
    Draws<Words> draws;
    BIOTOPE_UNROLL
    for (int w = 0; w < 4; ++w)
      draws.word[w] = expand(hn::LoadU(Tag(), words_[w] + taken_), agents);
    taken_ += hn::CountTrue(Tag(), agents.m);
    return draws;
  }

 private:
  alignas(64) uint32_t words_[4][kMostCells + 2 * kLanes];  ///< The first starts as the cells.
  size_t added_ = 0;
  size_t taken_ = 0;
};

}  // namespace biotope::ecosystem::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
