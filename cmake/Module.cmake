# stegpool_sources(<target> <folder>): compiles the folder's .cpp files into the target.
function(stegpool_sources target folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  target_sources(${target} PRIVATE ${sources})
  # A kernel includes itself once for each vector target, so it cannot share a batch.
  list(FILTER sources INCLUDE REGEX "_kernel\\.cpp$")
  set_source_files_properties(${sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

# stegpool_module(<name> USES <modules>... PUBLIC <libraries>... PRIVATE <libraries>...)
# Each module has an include root that shows its own headers alone, as "stegpool/<name>/...", so
# including from a module that is not under USES fails to compile.
function(stegpool_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;PUBLIC;PRIVATE")
  foreach(used IN LISTS arg_USES)
    if(NOT TARGET stegpool_${used})
      message(FATAL_ERROR "${name} cannot use ${used}, which comes after it in STEGPOOL_MODULES")
    endif()
  endforeach()
  list(TRANSFORM arg_USES PREPEND stegpool_)

  set(root ${PROJECT_BINARY_DIR}/include/${name})
  file(MAKE_DIRECTORY ${root}/stegpool)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${root}/stegpool/${name} SYMBOLIC)

  add_library(stegpool_${name} STATIC)
  stegpool_sources(stegpool_${name} ${CMAKE_CURRENT_SOURCE_DIR})
  target_include_directories(stegpool_${name} PUBLIC $<BUILD_INTERFACE:${root}>)
  target_link_libraries(stegpool_${name} PUBLIC ${arg_USES} ${arg_PUBLIC}
                        PRIVATE ${arg_PRIVATE} PkgConfig::hwy)
  # AVX-512, AVX2, SSE4, NEON and portable 128-bit vectors. Kernels assume at least four floats to
  # a vector and keep vectors in arrays, which rules out the one-lane and the scalable targets.
  target_compile_definitions(stegpool_${name} PRIVATE HWY_BROKEN_EMU128=0
    "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_AVX3_DL|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
endfunction()

# stegpool_embed(<target> <function> <file>): links a file into the target, and defines
# `std::span<const std::uint8_t> stegpool::<function>()`, which the target declares.
function(stegpool_embed target function file)
  file(SHA256 ${file} digest)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
  configure_file(${PROJECT_SOURCE_DIR}/cmake/embedded.cpp.in ${source} @ONLY)
  target_sources(${target} PRIVATE ${source})
  set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
