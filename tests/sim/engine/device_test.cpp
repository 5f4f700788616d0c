// The primitives of each back end, against the standard library.
#include <algorithm>
#include <numeric>
#include <random>

#include "biotope/error.hpp"
#include "sim/engine/buffer.hpp"
#include "sim/engine/table.hpp"
#include "tests/support/trial.hpp"

namespace biotope::test {
namespace {

constexpr Index kCounts[] = {0, 1, 33, 5000, 70001};

std::vector<uint32_t> random_words(Index count, uint32_t below) {
  std::mt19937 random(count);
  std::vector<uint32_t> words(count);
  for (uint32_t& word : words) word = static_cast<uint32_t>(random() % below);
  return words;
}

TEST_ON_BOTH("sort is stable and bucket starts bound each key") {
  const auto device = open(backend);
  for (const Index count : kCounts) {
    for (const int bits : {3, 17}) {
      const std::vector<uint32_t> keys = random_words(count, 1U << bits);
      std::vector<Index> expected(count);
      std::iota(expected.begin(), expected.end(), 0);
      std::ranges::stable_sort(expected, {}, [&](Index i) { return keys[i]; });

      const Buffer<uint32_t> unsorted(*device, keys);
      const Buffer<uint32_t> sorted(*device, count);
      const Buffer<Index> order(*device, count);
      device->sort(unsorted.data(), sorted.data(), order.data(), count, bits);
      CHECK(order.download() == expected);

      const uint32_t buckets = (1U << bits) - 2;
      const Buffer<Index> starts(*device, buckets + 1);
      device->bucket_starts(sorted.data(), count, starts.data(), buckets);
      std::vector<Index> below((1U << bits) + 1);
      for (const uint32_t key : keys) ++below[key + 1];
      std::partial_sum(below.begin(), below.end(), below.begin());
      below.resize(buckets + 1);
      CHECK(starts.download() == below);
    }
  }
}

TEST_ON_BOTH("scan and select agree with a plain loop") {
  const auto device = open(backend);
  for (const Index count : kCounts) {
    const std::vector<uint32_t> values = random_words(count, 20);
    std::vector<uint32_t> sums(count);
    std::exclusive_scan(values.begin(), values.end(), sums.begin(), 0U);
    const Buffer<uint32_t> input(*device, values);
    const Buffer<uint32_t> output(*device, count);
    device->exclusive_scan(input.data(), output.data(), count);
    CHECK(output.download() == sums);

    std::vector<uint8_t> flags(count);
    std::vector<Index> expected;
    for (Index i = 0; i < count; ++i) {
      flags[i] = values[i] == 0 ? 3 : 0;
      if (flags[i] != 0) expected.push_back(i);
    }
    const Buffer<uint8_t> flagged(*device, flags);
    const Buffer<Index> chosen_count(*device, 1);
    device->select(flagged.data(), output.data(), chosen_count.data(), count);
    std::vector<Index> chosen = output.download();
    chosen.resize(chosen_count.read());
    CHECK(chosen == expected);
  }
}

TEST_ON_BOTH("a table moves whole rows and saves all but its working columns") {
  const auto device = open(backend);
  TableData stored{"things", 3};
  ColumnData& wide = stored.add<uint32_t>("wide", 70);
  for (uint32_t plane = 0; plane < 70; ++plane) {
    std::ranges::copy(std::array{plane, plane + 100, plane + 200},
                      wide.plane<uint32_t>(plane).begin());
  }
  Table table(*device, stored, 5);
  table.add_working<float>("working");
  const Buffer<Index> order(*device, std::vector<Index>{2, 0, 1});
  uint32_t* values = table.planes<uint32_t>("wide", 70).data;
  table.permute(order.data(), 3);
  table.follow(values);
  CHECK(device->read(values) == 200);

  const TableData moved = table.download(0, 3);
  CHECK(moved.columns.size() == 1);
  CHECK(by_id<uint32_t>(moved, "wide", 69) == std::vector<uint32_t>{269, 69, 169});
  CHECK_CONTAINS(input_error([&] { static_cast<void>(table.column<float>("wide")); }), "u32 x 70");
}

TEST_ON_BOTH("running out of memory gives the need and the room") {
  const auto device = open(backend);
  CHECK_THROWS_WITH_AS(Buffer<uint8_t>(*device, size_t{1} << 46), doctest::Contains("64.0 TiB"),
                       RunError);
  CHECK(device->used_bytes() == 0);
  CHECK(Buffer<uint32_t>(*device, 7).download() == std::vector<uint32_t>(7));
}

}  // namespace
}  // namespace biotope::test
