# Installation, the files by which other projects find it, and the Debian package.
# Every path in them is relative, so that the tree can be moved.
include(CMakePackageConfigHelpers)

cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_LIBDIR BASE_DIRECTORY "${CMAKE_INSTALL_FULL_BINDIR}" OUTPUT_VARIABLE bin_to_lib)
set(tool_paths "$ORIGIN/${bin_to_lib}" "$ORIGIN/../lib")
list(REMOVE_DUPLICATES tool_paths)
set_target_properties(${programs} PROPERTIES INSTALL_RPATH "${tool_paths}")
set_target_properties(usm PROPERTIES INSTALL_RPATH "$ORIGIN")
set_target_properties(${plugins} PROPERTIES INSTALL_RPATH "$ORIGIN/..")
# A path that is rewritten on installation gets an empty entry, which has the loader search the working directory.
set_target_properties(${programs} usm ${plugins} PROPERTIES
  BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)

install(TARGETS ${programs} usm_core)
install(FILES "$<TARGET_FILE_DIR:usm-cc>/usm-c++" TYPE BIN)
install(TARGETS usm EXPORT usmTargets)
install(TARGETS usm_plugin_interface usm_fmt EXPORT usmPluginTargets)
install(FILES "${usm_core_stub}" TYPE LIB)
install(TARGETS ${plugins} DESTINATION "${CMAKE_INSTALL_LIBDIR}/usm")
get_property(name_files GLOBAL PROPERTY USM_TARGET_NAME_FILES)
install(FILES ${name_files} DESTINATION "${CMAKE_INSTALL_LIBDIR}/usm")
install(DIRECTORY include/usm TYPE INCLUDE)
foreach(header IN LISTS usm_plugin_headers)
  cmake_path(GET header PARENT_PATH folder)
  install(FILES ${header} DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/usm/plugin/${folder}")
endforeach()
install(FILES "${usm_version_header}" DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/usm/plugin")
file(GLOB manual_pages CONFIGURE_DEPENDS docs/*.1)
install(FILES ${manual_pages} DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC PATTERN *.1 EXCLUDE PATTERN __pycache__ EXCLUDE)

# For those who write a target.
set(data_folder "${CMAKE_INSTALL_DATADIR}/usm-ssa")
install(DIRECTORY tests/targets/ DESTINATION "${data_folder}/conformance")
install(DIRECTORY cmake/starter DESTINATION "${data_folder}")
install(SCRIPT cmake/InstallStarter.cmake)
install(CODE "usm_install_starter([[${PROJECT_SOURCE_DIR}]] riscv64 [[${data_folder}/starter/src]])")

# find_package(usm) finds the installed tree, and the build folder too.
set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/usm")
foreach(targets usmTargets usmPluginTargets)
  install(EXPORT ${targets} NAMESPACE usm:: DESTINATION "${package_folder}")
  export(EXPORT ${targets} NAMESPACE usm:: FILE "${PROJECT_BINARY_DIR}/${targets}.cmake")
endforeach()
foreach(file usmConfig usmTarget usmUnity)
  configure_file(cmake/${file}.cmake ${file}.cmake COPYONLY)
  install(FILES cmake/${file}.cmake DESTINATION "${package_folder}")
endforeach()
write_basic_package_version_file(usmConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/usmConfigVersion.cmake" DESTINATION "${package_folder}")

cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR BASE_DIRECTORY "${CMAKE_INSTALL_FULL_LIBDIR}"
  OUTPUT_VARIABLE lib_to_include)
configure_file(cmake/usm.pc.in usm.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/usm.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "usm-ssa maintainers")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION devel)
  set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Compiles USM text, QBE IL and LLVM IR for x86_64, aarch64 and riscv64, as a tool or as a C library.")
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "binutils, clang-22 | clang-19, cmake, g++, qemu-user, libboost1.81-dev, libfmt-dev")
  set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA "${PROJECT_SOURCE_DIR}/cmake/debian/triggers")
  include(CPack)
endif()
