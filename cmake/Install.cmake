include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# One shared library, so that its users need none of our private dependencies' headers.
list(TRANSFORM STEGPOOL_MODULES PREPEND stegpool_ OUTPUT_VARIABLE archives)
add_library(libstegpool SHARED)
foreach(archive IN LISTS archives)
  target_sources(libstegpool PRIVATE $<TARGET_OBJECTS:${archive}>)
endforeach()
target_link_libraries(libstegpool PRIVATE ${archives} PUBLIC fmt::fmt nlohmann_json::nlohmann_json)
target_compile_features(libstegpool INTERFACE cxx_std_20)
set_target_properties(libstegpool PROPERTIES OUTPUT_NAME stegpool EXPORT_NAME stegpool
  LINKER_LANGUAGE CXX VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

set(generated ${PROJECT_BINARY_DIR}/share)
file(MAKE_DIRECTORY ${generated})
add_custom_command(OUTPUT ${generated}/stegpool.1 ${generated}/stegpool.bash DEPENDS stegpool
  COMMAND stegpool --man > ${generated}/stegpool.1
  COMMAND stegpool --completion > ${generated}/stegpool.bash)
add_custom_target(installables ALL DEPENDS libstegpool ${generated}/stegpool.1)

install(TARGETS stegpool)
install(TARGETS libstegpool EXPORT stegpool INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY src/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/stegpool
        FILES_MATCHING PATTERN *.h PATTERN *-inl.h EXCLUDE)
install(FILES ${generated}/stegpool.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${generated}/stegpool.bash RENAME stegpool
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(DIRECTORY docs/ DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)
install(DIRECTORY experiments DESTINATION ${CMAKE_INSTALL_DATADIR}/stegpool OPTIONAL)

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/stegpool)
write_basic_package_version_file(${generated}/stegpool-config-version.cmake
                                 COMPATIBILITY SameMinorVersion)
install(EXPORT stegpool NAMESPACE stegpool:: FILE stegpool-targets.cmake DESTINATION ${package})
install(FILES cmake/stegpool-config.cmake ${generated}/stegpool-config-version.cmake
        DESTINATION ${package})

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The stegpool project")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libfmt-dev, nlohmann-json3-dev, slurm-client")
include(CPack)
