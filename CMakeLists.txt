cmake_minimum_required(VERSION 3.22)
project(stegpool VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Batch steganography and pooled steganalysis")

option(STEGPOOL_TESTS "Build the tests and benchmarks" OFF)
option(STEGPOOL_WERROR "Treat warnings as errors" OFF)
option(STEGPOOL_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(STEGPOOL_PYTHON "Build the Python package" OFF)

include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Module.cmake)

# A module may use only those before it.
set(STEGPOOL_MODULES core image learn net cost embed spread message features detect report
    experiment workflow)
foreach(module IN LISTS STEGPOOL_MODULES)
  add_subdirectory(src/${module})
endforeach()
add_subdirectory(cli)

if(STEGPOOL_PYTHON)
  add_subdirectory(python)
endif()
if(NOT SKBUILD AND NOT STEGPOOL_SANITIZE)
  include(cmake/Install.cmake)
endif()

if(STEGPOOL_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
