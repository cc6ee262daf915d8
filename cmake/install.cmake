# What `cmake --install` lays down, and the Debian package of the same files.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(config_directory ${CMAKE_INSTALL_LIBDIR}/cmake/corrie)
install(TARGETS corrie EXPORT corrie INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT corrie NAMESPACE corrie:: FILE corrie-config.cmake DESTINATION ${config_directory})
# A program's source works with every later release. Its binary needs the same minor version.
write_basic_package_version_file(corrie-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/corrie-config-version.cmake DESTINATION ${config_directory})
install(DIRECTORY include/corrie TYPE INCLUDE)
install(DIRECTORY docs/ TYPE DOC OPTIONAL)
install(FILES LICENSE TYPE DOC RENAME copyright)
if(CORRIE_FORMATS)
  # Pictures are lettered in Lato, which is built in, and whose licence must travel with it.
  install(FILES /usr/share/doc/fonts-lato/copyright TYPE DOC RENAME copyright.lato OPTIONAL)
  install(FILES src/client/session.fbs DESTINATION ${CMAKE_INSTALL_DATADIR}/corrie)
endif()
if(TARGET corrie_editor)
  # So must those of its icons, and of Dear ImGui.
  install(FILES /usr/share/doc/fonts-materialdesignicons-webfont/copyright TYPE DOC
    RENAME copyright.icons OPTIONAL)
  install(FILES /usr/share/doc/libimgui-dev/copyright TYPE DOC RENAME copyright.imgui OPTIONAL)
endif()
if(TARGET corrie_cli)
  install(TARGETS corrie_cli)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Corrie project")
set(CPACK_PACKAGE_DESCRIPTION
  "Builds a voxel world from real terrain and runs an exact water cycle on it.
This package holds the corrie program, and the C++ library with its headers.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "mesa-vulkan-drivers | vulkan-icd")
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
include(CPack)
