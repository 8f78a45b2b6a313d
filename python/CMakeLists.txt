find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir COMMAND_ERROR_IS_FATAL ANY
                OUTPUT_VARIABLE nanobind_DIR OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_core NB_STATIC NB_SUPPRESS_WARNINGS)
# nanobind's own sources are not written for our warnings, nor for batches.
target_compile_options(nanobind-static PRIVATE -w)
set_target_properties(nanobind-static PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
stegpool_sources(_core ${CMAKE_CURRENT_SOURCE_DIR}/bindings)
target_link_libraries(_core PRIVATE stegpool_workflow)
# Exporting nothing keeps our symbols apart from those of PyTorch and other extensions.
target_link_options(_core PRIVATE LINKER:--exclude-libs,ALL)

if(SKBUILD)
  install(TARGETS _core DESTINATION stegpool)
  install(TARGETS stegpool DESTINATION stegpool/bin)
  return()
endif()

# In a checkout, the package can be imported with this folder of the build on PYTHONPATH.
set(package ${CMAKE_CURRENT_BINARY_DIR}/stegpool)
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
add_dependencies(_core stegpool)
file(MAKE_DIRECTORY ${package}/bin)
file(CREATE_LINK ${PROJECT_BINARY_DIR}/stegpool ${package}/bin/stegpool SYMBOLIC)
file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/stegpool stegpool/*.py*)
foreach(file IN LISTS files)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/stegpool/${file} ${package}/${file} SYMBOLIC)
endforeach()
