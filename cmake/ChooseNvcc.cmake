# Sets BIOTOPE_NVCC to the nvcc to build with, or to nothing, and warns of what the user can mend.
# Run as `cmake -P`, it prints the choice.
cmake_minimum_required(VERSION 3.25)

function(choose_nvcc)
  set(oldest 12.4)
  string(REPLACE ":" ";" folders "$ENV{PATH}")
  file(GLOB toolkits /usr/local/cuda-*/bin)
  list(SORT toolkits COMPARE NATURAL ORDER DESCENDING)
  list(APPEND folders $ENV{CUDA_HOME}/bin /usr/local/cuda/bin /opt/cuda/bin ${toolkits})
  list(TRANSFORM folders APPEND /nvcc)
  # One that is named is the only one tried.
  if(CMAKE_CUDA_COMPILER AND NOT CMAKE_CUDA_COMPILER STREQUAL BIOTOPE_FOUND_NVCC)
    set(folders ${CMAKE_CUDA_COMPILER})
  elseif(DEFINED ENV{CUDACXX})
    set(folders $ENV{CUDACXX})
  endif()

  execute_process(COMMAND nvidia-smi OUTPUT_VARIABLE report ERROR_QUIET)
  set(driver)
  if(report MATCHES "CUDA Version: *([0-9]+)")
    set(driver ${CMAKE_MATCH_1})
  endif()

  set(too_old)
  set(too_new)
  foreach(nvcc IN LISTS folders)
    execute_process(COMMAND ${nvcc} --version OUTPUT_VARIABLE report ERROR_QUIET)
    if(NOT report MATCHES "release (([0-9]+)\\.[0-9]+)")
      continue()
    elseif(CMAKE_MATCH_1 VERSION_LESS oldest)
      set(too_old "${nvcc} is CUDA ${CMAKE_MATCH_1}")
    elseif(NOT driver OR CMAKE_MATCH_2 LESS_EQUAL driver)
      set(BIOTOPE_NVCC ${nvcc} PARENT_SCOPE)
      return()
    elseif(NOT too_new)
      set(too_new ${nvcc})
      set(version ${CMAKE_MATCH_1})
    endif()
  endforeach()

  set(BIOTOPE_NVCC ${too_new} PARENT_SCOPE)
  if(too_new)
    message(WARNING "The NVIDIA driver is too old for the toolkit: it runs CUDA ${driver}, and "
            "${too_new} is CUDA ${version}. Biotope will use the CPU until you update the driver "
            "(CUDA 13 needs 580, and CUDA 12 needs 525), or build with an older toolkit.")
  elseif(too_old)
    message(WARNING "${too_old}, and Biotope needs ${oldest} or later, so this build will use the "
            "CPU. To use the GPU, install a newer CUDA Toolkit and run this again.")
  elseif(driver)
    message(WARNING "There is an NVIDIA GPU here but no nvcc, so this build will use the CPU. To use "
            "the GPU, install the CUDA Toolkit (${oldest} or later) and run this again.")
  endif()
endfunction()

choose_nvcc()
if(CMAKE_SCRIPT_MODE_FILE)
  execute_process(COMMAND ${CMAKE_COMMAND} -E echo "${BIOTOPE_NVCC}")
endif()
