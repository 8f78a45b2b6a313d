find_package(CLI11 REQUIRED)

add_executable(stegpool)
stegpool_sources(stegpool ${CMAKE_CURRENT_SOURCE_DIR})
# CLI11 is slow to compile, and this file alone includes it.
set_source_files_properties(command.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                            COMPILE_OPTIONS "-O1;-fno-sanitize=all")
target_link_libraries(stegpool PRIVATE stegpool_workflow CLI11::CLI11)
set_target_properties(stegpool PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
