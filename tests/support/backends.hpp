// Running a test on each back end.
#pragma once

#include <memory>
#include <string>

#include <doctest/doctest.h>

#include "sim/engine/device.hpp"

namespace biotope::test {

/// "cpu" or "cuda".
using Backend = std::string;

/// Says so, in the words that ctest looks for, and returns true if `missing`.
bool skipped(bool missing, const std::string& reason);

/// Whether there is a usable GPU; if not, the test is reported as skipped.
bool cuda_ready();

/// Whether kernels are being interpreted, so that a test should pick a small size.
bool emulated(const Backend& backend);

std::unique_ptr<Device> open(const Backend& backend, int threads = 2);

}  // namespace biotope::test

/// Defines "NAME on cpu" and "NAME on cuda". The body sees `backend`.
#define TEST_ON_BOTH(name) BIOTOPE_TEST_ON_BOTH(name, DOCTEST_ANONYMOUS(on_both_))

/// Defines "NAME on cuda" alone.
#define TEST_ON_CUDA(name) BIOTOPE_TEST_ON_CUDA(name, DOCTEST_ANONYMOUS(on_cuda_))

#define BIOTOPE_TEST_ON_CUDA(name, body)             \
  static void body(const ::biotope::test::Backend&); \
  TEST_CASE(name " on cuda") {                       \
    if (::biotope::test::cuda_ready()) body("cuda"); \
  }                                                  \
  static void body([[maybe_unused]] const ::biotope::test::Backend& backend)

#define BIOTOPE_TEST_ON_BOTH(name, body)             \
  static void body(const ::biotope::test::Backend&); \
  TEST_CASE(name " on cpu") { body("cpu"); }         \
  BIOTOPE_TEST_ON_CUDA(name, body)
