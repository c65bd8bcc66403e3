# What a plugin may use of the core: the headers that docs/plugin-headers.md lists, and the symbols that they declare.
#
# The tools and libusm need the rest of the core too, so libusm-core.so has two symbol versions, as the GNU C library
# has: USM_PLUGIN and USM_PRIVATE. A plugin is not linked against it, but against a stub that has its soname and only
# the first kind of symbol. The loader then binds the plugin to the real library.
set(header_list "${PROJECT_SOURCE_DIR}/docs/plugin-headers.md")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${header_list}")
file(READ "${header_list}" rows)
string(REGEX MATCHALL "\n\\| `[^`]+\\.h`" usm_plugin_headers "${rows}")
list(TRANSFORM usm_plugin_headers REPLACE ".*`(.*)`" "\\1")
list(SORT usm_plugin_headers)
list(TRANSFORM usm_plugin_headers PREPEND "${PROJECT_SOURCE_DIR}/" OUTPUT_VARIABLE header_paths)
foreach(path IN LISTS header_paths)
  if(NOT EXISTS "${path}")
    message(FATAL_ERROR "docs/plugin-headers.md lists ${path}, which does not exist")
  endif()
endforeach()

# Only engine/plugin/plugin.h includes the interface version, so a change of it rebuilds one file of each plugin.
set(usm_version_header "${PROJECT_BINARY_DIR}/layers/usm_engine/usm_interface_version.h")
set(view "${PROJECT_BINARY_DIR}/layers/usm_plugin")
# A copy, because the build tool would not see that a link leads to a file that it is about to make.
set(version_header_copy "${view}/usm_interface_version.h")
set(version_script "${PROJECT_BINARY_DIR}/core_symbols.map")
set(scripts "${CMAKE_CURRENT_LIST_DIR}")
add_custom_command(OUTPUT "${usm_version_header}" "${version_header_copy}" "${version_script}"
  DEPENDS ${header_paths} "${scripts}/HashHeaders.cmake" "${scripts}/ListSymbols.cmake"
  COMMAND ${CMAKE_COMMAND} "-DHEADERS=${usm_plugin_headers}" "-DOUTPUT=${usm_version_header}"
    -P "${scripts}/HashHeaders.cmake"
  COMMAND ${CMAKE_COMMAND} -E copy_if_different "${usm_version_header}" "${version_header_copy}"
  COMMAND ${CMAKE_COMMAND} "-DHEADERS=${usm_plugin_headers}" "-DOUTPUT=${version_script}"
    -P "${scripts}/ListSymbols.cmake"
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" COMMENT "Reading the plugins' headers" VERBATIM)
add_custom_target(usm_interface_version DEPENDS "${usm_version_header}" "${version_script}")
add_dependencies(usm_engine_headers usm_interface_version)

target_link_options(usm_core PRIVATE "LINKER:--version-script,${version_script}")
set_property(TARGET usm_core APPEND PROPERTY LINK_DEPENDS "${version_script}")
# Its name has no `.so`, so that neither ldconfig nor a run path can lead the loader to it.
set(usm_core_stub "${PROJECT_BINARY_DIR}/lib/libusm-core.stub")
add_custom_command(TARGET usm_core POST_BUILD BYPRODUCTS "${usm_core_stub}"
  COMMAND ${CMAKE_COMMAND} "-DLIBRARY=$<TARGET_FILE:usm_core>" "-DOUTPUT=${usm_core_stub}" "-DNM=${CMAKE_NM}"
    "-DCC=${CMAKE_C_COMPILER}" "-DFOLDER=${PROJECT_BINARY_DIR}/stub" -P "${scripts}/MakeStub.cmake" VERBATIM)

# A plugin's include directory has a link to each listed header. In place of each other header, it has an error.
list(TRANSFORM core_folders APPEND /*.h OUTPUT_VARIABLE patterns)
file(GLOB_RECURSE core_headers CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" ${patterns})
foreach(header IN LISTS core_headers)
  cmake_path(GET header PARENT_PATH folder)
  file(MAKE_DIRECTORY "${view}/${folder}")
  file(REMOVE "${view}/${header}")
  if(header IN_LIST usm_plugin_headers)
    file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${header}" "${view}/${header}" SYMBOLIC)
  else()
    file(WRITE "${view}/${header}" "#error ${header} is not for plugins: docs/plugin-headers.md does not list it\n")
  endif()
endforeach()

# usm::core: what every plugin builds against, ours included.
add_library(usm_plugin_interface INTERFACE)
set_target_properties(usm_plugin_interface PROPERTIES EXPORT_NAME core)
add_dependencies(usm_plugin_interface usm_core usm_interface_version)
target_compile_features(usm_plugin_interface INTERFACE cxx_std_20)
target_include_directories(usm_plugin_interface INTERFACE "$<BUILD_INTERFACE:${view}>"
  "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/usm/plugin>")
target_link_libraries(usm_plugin_interface INTERFACE "$<BUILD_INTERFACE:${usm_core_stub}>"
  "$<INSTALL_INTERFACE:$<INSTALL_PREFIX>/${CMAKE_INSTALL_LIBDIR}/libusm-core.stub>" usm_fmt Boost::headers)
