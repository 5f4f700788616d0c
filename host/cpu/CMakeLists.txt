include(CheckCXXCompilerFlag)
find_package(hwy CONFIG REQUIRED)
find_package(TBB CONFIG REQUIRED)
# Only its header: the library is opened when a scene needs it.
find_path(FFTW_INCLUDE_DIR fftw3.h REQUIRED)

biotope_library(biotope_cpu KERNELS)
target_link_libraries(biotope_cpu PUBLIC biotope_sim hwy::hwy PRIVATE TBB::tbb)
target_include_directories(biotope_cpu SYSTEM PRIVATE ${FFTW_INCLUDE_DIR})
# AVX-512, AVX2 and the portable fallback: the SSE targets would only lengthen the build, and
# SVE's vectors cannot be members of a struct.
target_compile_definitions(biotope_cpu PUBLIC
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")

# Left alone, GCC finishes one tile before it starts the next, and the processor waits on each.
set_source_files_properties(particles/tile_forces.cpp PROPERTIES COMPILE_OPTIONS
  "$<$<CXX_COMPILER_ID:GNU>:-fschedule-insns>")

# GCC broadcasts each constant from an integer register, again and again, on the busiest port.
check_cxx_compiler_flag(-mtune-ctrl=^inter_unit_moves_to_vec BIOTOPE_CAN_LOAD_CONSTANTS)
if(BIOTOPE_CAN_LOAD_CONSTANTS)
  set_source_files_properties(ecosystem/vectors.cpp PROPERTIES COMPILE_OPTIONS
    -mtune-ctrl=^inter_unit_moves_to_vec)
endif()

# Poisoning the scope of every inlined vector would take the sanitizer build minutes a kernel.
target_compile_options(biotope_cpu PRIVATE $<$<CONFIG:Sanitize>:-fno-sanitize-address-use-after-scope>)
# A rule is the same code for every instruction set, so a sanitizer learns nothing from three copies.
target_compile_definitions(biotope_cpu PUBLIC $<$<CONFIG:Sanitize>:BIOTOPE_BASELINE_RULES>)
