#include <fmt/format.h>

#include "cuda/probe.hpp"
#include "host/app/commands.hpp"
#include "host/app/json_output.hpp"
#include "host/cpu/backend.hpp"
#include "sim/engine/text.hpp"

namespace biotope {
namespace {

/// In the order of CudaStatus.
constexpr const char* kStatusNames[] = {"ready",   "not_built",    "no_driver", "driver_too_old",
                                        "no_card", "card_too_old", "failed"};

Json describe(const CudaReport& cuda) {
  Json gpus = Json::array();
  for (const Gpu& gpu : cuda.gpus) {
    gpus.push_back({{"index", gpu.index},
                    {"name", gpu.name},
                    {"capability", gpu.capability},
                    {"multiprocessors", gpu.multiprocessors},
                    {"memory_bytes", gpu.memory_bytes}});
  }
  return {{"status", kStatusNames[static_cast<size_t>(cuda.status)]},
          {"reason", cuda.reason},
          {"driver_version", cuda.driver_version},
          {"runtime_version", cuda.runtime_version},
          {"devices", gpus}};
}

}  // namespace

int info_command(const DeviceOptions& options, bool json) {
  CpuBackend cpu(options.threads);
  const CudaReport cuda = probe_cuda(options.device);
  const bool ready = cuda.status == CudaStatus::kReady;
  if (json) {
    print_json({{"version", BIOTOPE_VERSION},
                {"backend", ready ? "cuda" : "cpu"},
                {"cpu",
                 {{"name", cpu.name()},
                  {"threads", cpu.threads().count()},
                  {"isa", isa_name(cpu.isa())},
                  {"free_bytes", cpu.free_bytes()}}},
                {"cuda", describe(cuda)}});
    return 0;
  }
  std::vector<std::vector<std::string>> rows{
      {"version", BIOTOPE_VERSION},
      {"cpu",
       fmt::format("{}, {} free", cpu.name(), format_bytes(static_cast<double>(cpu.free_bytes())))},
      {"cuda", ready ? "ready" : "unavailable: " + cuda.reason}};
  for (const Gpu& gpu : cuda.gpus) {
    rows.push_back({fmt::format("gpu {}", gpu.index),
                    fmt::format("{}, compute capability {}.{}, {} multiprocessors, {}", gpu.name,
                                gpu.capability / 10, gpu.capability % 10, gpu.multiprocessors,
                                format_bytes(static_cast<double>(gpu.memory_bytes)))});
  }
  rows.push_back({"auto", ready ? "uses CUDA" : "uses the CPU"});
  print_result(format_columns(rows));
  return 0;
}

}  // namespace biotope
