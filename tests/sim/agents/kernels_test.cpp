// The tuned kernels of the living worlds, against plain loops.
#include <algorithm>
#include <numeric>
#include <random>

#include "bench/with_backend.hpp"
#include "host/cpu/backend.hpp"
#include "sim/agents/heredity.hpp"
#include "sim/agents/nearest.hpp"
#include "sim/agents/population.hpp"
#include "tests/support/trial.hpp"

namespace biotope::test {
namespace {

template <class T>
void put(Device& device, T* to, const std::vector<T>& values) {
  device.upload(to, values.data(), values.size() * sizeof(T));
}

template <class T>
std::vector<T> get(Device& device, const T* from, size_t count) {
  std::vector<T> values(count);
  device.download(values.data(), from, count * sizeof(T));
  return values;
}

/// On the CPU, once for each instruction set that this processor has.
void on_each_isa(const Backend& backend, const std::function<void(Device&)>& check) {
  const Isa best = active_isa();
  for (const Isa isa : {Isa::kBaseline, Isa::kAvx2, Isa::kAvx512}) {
    if (isa > best || (backend != "cpu" && isa != best)) continue;
    limit_isa(isa);
    check(*open(backend));
  }
}

void check_brains(Device& device, const BrainShape& shape, float range) {
  constexpr Index kSlots = 150;
  std::mt19937 random(shape.weights);
  std::uniform_real_distribution<float> unit(-1, 1);
  Snapshot snapshot;
  TableData& agents = snapshot.add("agents", kSlots);
  agents.add<uint64_t>("id");
  TableData& stored = Brains::add_table(snapshot, "brains", agents, shape);
  std::vector<std::vector<float>> weights(kSlots);
  std::vector<std::vector<float>> inputs(kSlots);
  for (Index slot = 0; slot < kSlots; ++slot) {
    for (uint32_t i = 0; i < shape.weights; ++i) {
      Genome::in(stored.column("weights"), slot)[i] =
          weights[slot].emplace_back(range * unit(random));
    }
  }
  const Brains brains(device, stored, shape);
  for (uint32_t i = 0; i < shape.widths[0]; ++i) {
    std::vector<float> plane;
    plane.reserve(kSlots);
    for (auto& own : inputs) plane.push_back(own.emplace_back(unit(random)));
    put(device, brains.view().input(i), plane);
  }
  std::vector<uint8_t> vacant(round_up(kSlots, TiledWeights::kTile), 1);
  for (Index slot = 0; slot < kSlots; ++slot) vacant[slot] = slot % 7 == 3 || slot / 32 == 2;
  const Buffer<uint8_t> flags(device, vacant);
  bench::with_backend(device, [&](auto& on) { think(on, brains.view(), flags.data()); });

  double error = 0;
  const uint32_t outputs = shape.widths[shape.layers];
  for (uint32_t i = 0; i < outputs; ++i) {
    const auto found = get(device, brains.view().output(i), kSlots);
    for (Index slot = 0; slot < kSlots; ++slot) {
      const auto values = neuron_values(shape, weights[slot], inputs[slot]);
      const double before = i < shape.actions ? 0 : inputs[slot][shape.senses + i - shape.actions];
      const double expected = vacant[slot] != 0 ? before : values[values.size() - outputs + i];
      REQUIRE(std::isfinite(found[slot]));
      error = std::max(error, std::abs(found[slot] - expected));
    }
  }
  CHECK(error < 1e-5);
  CHECK(brains.weights().download(kSlots - 1) == weights.back());
  CHECK(brains.save(agents).column("weights").bytes == stored.column("weights").bytes);
}

TEST_ON_BOTH("brains agree with float64, and vacant slots are left alone") {
  on_each_isa(backend, [](Device& device) {
    check_brains(device, BrainShape::of(5, Numbers{8}, 2), 2);
    check_brains(device, BrainShape::of(3, Numbers{}, 1), 100);
    check_brains(device, BrainShape::of(4, Numbers{12}, 2, 1, Activation::kSigmoid), 2);
    check_brains(device, BrainShape::of(9, Numbers{20, 7}, 4, 3), 1);
    check_brains(device, BrainShape::of(2, Numbers{64, 3, 33, 5}, 2), 0.5F);
  });
}

TEST_CASE("the float64 brain is its closed form") {
  const auto shape = BrainShape::of(2, Numbers{1}, 1, 0, Activation::kSigmoid);
  const auto values =
      neuron_values(shape, std::vector{0.5F, 1.0F, -2.0F, 0.25F, 3.0F}, std::vector{0.75F, 0.5F});
  CHECK(values.back() == doctest::Approx(1 / (1 + std::exp(-0.25 - 3 * std::tanh(0.25)))));
}

TEST_ON_BOTH("the highest scores are ranked first, and equal ones by slot") {
  const auto device = open(backend);
  const Index slots = emulated(backend) ? 3000 : 70000;
  std::mt19937 random(1);
  std::vector<float> scores(slots);
  std::vector<uint32_t> claims(slots, kNoClaim);
  std::vector<Index> expected;
  for (Index slot = 0; slot < slots; ++slot) {
    if (random() % 3 == 0) continue;
    scores[slot] = static_cast<float>(random() % 2000) / 8 - 100;
    claims[slot] = claim_by(scores[slot]);
    expected.push_back(slot);
  }
  std::ranges::stable_sort(expected, {}, [&](Index slot) { return -scores[slot]; });
  const Buffer<uint32_t> stored(*device, claims);
  const Buffer<Index> ranked(*device, slots);
  const Buffer<uint32_t> spare(*device, slots);
  for (const Index most : {0U, 1U, 100U, slots}) {
    const Buffer<Index> counts(*device, std::vector<Index>{most, 0});
    bench::with_backend(*device, [&](auto& on) {
      rank_claims(on, {stored.data(), slots, counts.data(), counts.data() + 1, ranked.data(),
                       spare.data()});
    });
    CHECK(counts.read(1) == expected.size());
    const auto listed = get(*device, ranked.data(), std::min<size_t>(most, expected.size()));
    CHECK(std::equal(listed.begin(), listed.end(), expected.begin()));
  }
}

TEST_ON_BOTH("a birth plan gives the lowest free slots to the best claims, however bunched") {
  const auto device = open(backend);
  constexpr Index kSlots = 3000;
  std::mt19937 random(4);
  for (const Index room : {0U, 1U, 300U, 2000U}) {
    Snapshot snapshot;
    const PopulationShape shape{"agents", kSlots};
    Population::add_tables(snapshot, shape, kSlots - room);
    Population population(*device, snapshot, shape);
    const PopulationView& view = population.view();
    for (const float spread : {100.0F, 1e-4F, 0.0F, -1e30F}) {
      std::vector<uint32_t> claims(kSlots, kNoClaim);
      std::vector<Index> expected;
      for (Index slot = 0; slot < kSlots - room; slot += random() % 2 == 0 ? 1 : 2) {
        claims[slot] = claim_by(7 + spread * static_cast<float>(random() % 500));
        expected.push_back(slot);
      }
      std::ranges::stable_sort(expected, {}, [&](Index slot) { return claims[slot]; });
      put(*device, view.claims, claims);
      bench::with_backend(*device, [&](auto& on) { population.plan_births(on, {}); });
      CHECK(device->read(view.birth_plan).claimants == expected.size());
      expected.resize(std::min<size_t>(expected.size(), room));
      REQUIRE(population.arrivals() == expected.size());
      CHECK(get(*device, view.ranked, expected.size()) == expected);
      std::vector<Index> vacant(room);
      std::iota(vacant.begin(), vacant.end(), kSlots - room);
      CHECK(get(*device, view.free_slots, room) == vacant);
    }
  }
}

/// Moves the items of a hash to `positions`, flagging only those that differ.
void move_to(Device& device, PlaneHash& hash, const std::vector<Vec2>& positions) {
  const PlaneView plane = hash.view();
  const auto items = get(device, plane.sites.item, plane.capacity);
  auto xs = get(device, plane.sites.x, plane.capacity);
  auto ys = get(device, plane.sites.y, plane.capacity);
  std::vector<uint8_t> moved(plane.capacity);
  PlaneView copy = plane;
  copy.sites = {xs.data(), ys.data(), nullptr};
  copy.moved = moved.data();
  for (Index place = 0; place < plane.capacity; ++place) {
    const Vec2 position = positions[items[place]];
    if (position != copy.sites.position(place)) copy.move(place, position);
  }
  put(device, plane.sites.x, xs);
  put(device, plane.sites.y, ys);
  put(device, plane.moved, moved);
  bench::with_backend(device, [&](auto& on) { hash.update(on); });
}

PlaneHash empty_hash(Device& device, Index capacity) {
  PlaneHash hash(device, capacity, {40, 25}, 200);
  std::vector<Index> items(capacity);
  std::iota(items.begin(), items.end(), 0);
  put(device, hash.view().sites.item, items);
  put(device, hash.view().sites.x, std::vector(capacity, kNowhere));
  put(device, hash.view().sites.y, std::vector(capacity, kNowhere));
  return hash;
}

/// Ids fall as items rise, so that a tie settled by anything but the id shows.
Index nearest_by_hand(const std::vector<Vec2>& items, Vec2 centre, float reach, Index except) {
  Index best = kNoIndex;
  float least = reach * reach;
  for (Index item = 0; item < items.size(); ++item) {
    const Vec2 offset = items[item] - centre;
    const float squared = offset.x * offset.x + offset.y * offset.y;
    if (item == except || items[item].x == kNowhere || squared > least) continue;
    best = item;
    least = squared;
  }
  return best;
}

void check_contacts(Device& device, const PlaneView& queries, const PlaneView& others,
                    float reach) {
  const Buffer<uint8_t> flags(device, queries.capacity);
  bench::with_backend(device,
                      [&](auto& on) { flag_contacts(on, {queries, others, reach, flags.data()}); });
  const auto xs = get(device, queries.sites.x, queries.capacity);
  const auto ys = get(device, queries.sites.y, queries.capacity);
  const auto other_xs = get(device, others.sites.x, others.capacity);
  const auto other_ys = get(device, others.sites.y, others.capacity);
  std::vector<uint8_t> expected(queries.capacity);
  for (Index i = 0; i < queries.capacity; ++i) {
    for (Index j = 0; j < others.capacity; ++j) {
      if (queries.sites.x == others.sites.x && i == j) continue;
      if (std::abs(xs[i] - other_xs[j]) < reach && std::abs(ys[i] - other_ys[j]) < reach)
        expected[i] = 1;
    }
  }
  CHECK(flags.download() == expected);
}

TEST_ON_BOTH("nearest items and contacts are exact at any reach, as items come, move and go") {
  on_each_isa(backend, [](Device& device) {
    constexpr Index kItems = 500;
    std::mt19937 random(2);
    // On a lattice, for many ties, and partly outside the hash.
    const auto anywhere = [&] { return Vec2(random() % 90, random() % 60) / 2.0F - 2.0F; };
    std::vector<Vec2> queries(kItems);
    std::ranges::generate(queries, anywhere);
    PlaneHash asking = empty_hash(device, kItems);
    move_to(device, asking, queries);
    std::vector<uint64_t> falling(kItems);
    std::iota(falling.rbegin(), falling.rend(), uint64_t{1} << 40);
    const Buffer<uint64_t> ids(device, falling);
    const Buffer<Neighbour> nearest(device, kItems);

    PlaneHash hash = empty_hash(device, kItems);
    std::vector<Vec2> items(kItems, Vec2(kNowhere));
    for (const Index present : {0U, 1U, kItems, kItems, 40U}) {
      for (Index item = 0; item < kItems; ++item) {
        if (items[item].x == kNowhere || random() % 5 == 0) items[item] = anywhere();
        if (item >= present) items[item] = Vec2(kNowhere);
      }
      move_to(device, hash, items);
      const auto item_at = get(device, hash.view().sites.item, kItems);
      for (const float reach : {0.5F, 3.0F, kNowhere}) {
        for (const bool own : {false, true}) {
          bench::with_backend(device, [&](auto& on) {
            find_nearest(on, NearestSearch::by((own ? hash : asking).view(),
                                               {hash.view(), reach, ids.data()}, nearest.data()));
          });
          const auto found = nearest.download();
          Index wrong = 0;
          for (Index i = 0; i < (own ? present : kItems); ++i) {
            const Vec2 centre = own ? items[i] : queries[i];
            const Index item = found[i].found() ? item_at[found[i].place] : kNoIndex;
            wrong += item != nearest_by_hand(items, centre, reach, own ? i : kNoIndex);
            wrong += item != kNoIndex && centre + Vec2(found[i].dx, found[i].dy) != items[item];
          }
          CHECK(wrong == 0);
          if (reach != kNowhere)
            check_contacts(device, (own ? hash : asking).view(), hash.view(), reach);
        }
      }
    }
  });
}

TEST_CASE("a refreshed hash is the one that would be built") {
  constexpr Index kItems = 60000;
  struct Locate {
    const Vec2* positions;

    Vec2 operator()(Index item) const { return positions[item]; }
  };
  CpuBackend cpu(3);
  std::mt19937 random(3);
  std::uniform_real_distribution<float> unit(-1, 1);
  std::vector<Vec2> positions(kItems, Vec2(kNowhere));
  PlaneHash refreshed(cpu, kItems, {400, 250}, 20000);
  PlaneHash built(cpu, kItems, {400, 250}, 20000);
  refreshed.build(cpu, Locate{positions.data()});
  for (const float stride : {0.0F, 0.01F, 0.3F, 50.0F}) {
    for (Vec2& position : positions) {
      const Vec2 step{unit(random), unit(random)};
      // Half of them start in a crowd.
      if (position.x == kNowhere)
        position = Vec2(200, 125) + step * (random() % 2 == 0 ? 9.0F : 220.0F);
      position = random() % 20 == 0 ? Vec2(kNowhere) : position + stride * step;
    }
    refreshed.refresh(cpu, Locate{positions.data()});
    built.build(cpu, Locate{positions.data()});
    const PlaneView& ours = refreshed.view();
    const PlaneView& theirs = built.view();
    CHECK(std::equal(ours.starts, ours.starts + ours.buckets + 1, theirs.starts));
    CHECK(std::equal(ours.sites.item, ours.sites.item + kItems, theirs.sites.item));
    CHECK(std::equal(ours.sites.x, ours.sites.x + kItems, theirs.sites.x));
    CHECK(std::equal(ours.sites.y, ours.sites.y + kItems, theirs.sites.y));
  }
}

TEST_ON_BOTH("an asker that is not a number finds nothing, and its search ends") {
  on_each_isa(backend, [](Device& device) {
    std::vector<Vec2> items(500);
    for (Index item = 0; item < items.size(); ++item) items[item] = Vec2(item % 40, item / 40);
    PlaneHash hash = empty_hash(device, 500);
    move_to(device, hash, items);
    PlaneHash asking = empty_hash(device, 1);
    move_to(device, asking, {Vec2(NAN, 3)});
    const Buffer<Neighbour> sighting(device, 1);
    bench::with_backend(device, [&](auto& on) {
      find_nearest(on, NearestSearch::by(asking.view(), {hash.view()}, sighting.data()));
    });
    CHECK_FALSE(sighting.read().found());
  });
}

TEST_CASE("mutation is uniform and as frequent as asked, and crossover keeps neurons whole") {
  const auto shape = BrainShape::of(63, Numbers{64}, 64);
  std::vector<float> mother(shape.weights, 1);
  std::vector<float> father(shape.weights, 2);
  std::vector<float> child(shape.weights);
  Random random(1, 2, 3, kBrainStream);
  inherit(shape, {child.data(), 1}, {mother.data(), 1}, {0.1F, 0.25F}, random);
  double changed = 0;
  double squares = 0;
  for (const float weight : child) {
    changed += weight != 1 ? 1 : 0;
    squares += (weight - 1) * (weight - 1);
  }
  CHECK(std::abs(changed / shape.weights - 0.25) < 0.02);
  CHECK(std::abs(squares / changed / (0.01 / 3) - 1) < 0.08);

  cross(shape, {child.data(), 1}, {mother.data(), 1}, {father.data(), 1}, {}, random);
  int from_mother = 0;
  for (auto neuron = child.begin(); neuron != child.begin() + 64 * 64; neuron += 64) {
    CHECK(std::count(neuron, neuron + 64, *neuron) == 64);
    from_mother += *neuron == 1 ? 1 : 0;
  }
  CHECK(std::abs(from_mother - 32) < 14);
}

}  // namespace
}  // namespace biotope::test
