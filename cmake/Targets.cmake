# biotope_unity(TARGET): compiles each folder's sources as one unit, since most of the time goes on
# the templates that they share. So private names must differ within a folder. A source with flags
# of its own stays apart.
function(biotope_unity target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${BIOTOPE_UNITY} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    file(STRINGS ${source} per_instruction_set REGEX "foreach_target|DOCTEST_CONFIG_IMPLEMENT")
    cmake_path(GET source PARENT_PATH folder)
    string(MAKE_C_IDENTIFIER "in_${folder}" group)
    if(NOT per_instruction_set)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()

# biotope_library(NAME [KERNELS] [EXCLUDE FILE...]): a static library of every source under this
# folder. Only one with KERNELS repays the time that -O3 takes to compile.
function(biotope_library name)
  cmake_parse_arguments(ARG KERNELS "" EXCLUDE ${ARGN})
  file(GLOB_RECURSE sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.cpp *.cu)
  list(REMOVE_ITEM sources ${ARG_EXCLUDE} "")
  add_library(${name} STATIC ${sources})
  biotope_unity(${name})
  if(NOT ARG_KERNELS)
    target_compile_options(${name} PRIVATE $<$<CONFIG:Release>:-O2>)
  endif()
endfunction()

# biotope_embed(TARGET FOLDER FUNCTION): compiles a folder's files into TARGET, which gets them from
# `std::span<const EmbeddedFile> FUNCTION()`.
function(biotope_embed target folder function)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
  # The list is a dependency too, so that removing a file counts as a change.
  file(CONFIGURE OUTPUT ${output}.list CONTENT "${files}")
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${PROJECT_SOURCE_DIR}/${folder} -DFUNCTION=${function}
            -DOUTPUT=${output} -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
    DEPENDS ${files} ${output}.list ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
    COMMENT "Embedding ${folder}/"
    VERBATIM)
  target_sources(${target} PRIVATE ${output})
endfunction()
