# Each .cpp file is a program, bench_<name>, that times the library for the Python file of its name.
file(GLOB programs CONFIGURE_DEPENDS *.cpp)
add_custom_target(bench_programs)
foreach(source IN LISTS programs)
  get_filename_component(name ${source} NAME_WE)
  add_executable(bench_${name} EXCLUDE_FROM_ALL ${source})
  target_link_libraries(bench_${name} PRIVATE stegpool_workflow)
  add_dependencies(bench_programs bench_${name})
endforeach()
