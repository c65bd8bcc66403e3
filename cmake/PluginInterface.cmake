# The headers that are installed for plugins, and the interface version, which is a hash of them.
# Only engine/plugin/plugin.h includes the version, so a change of it rebuilds one file of each plugin.
file(GLOB_RECURSE usm_plugin_headers CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}"
  engine/*.h schemes/*.h isa/portable/*.h assembly/syntax/*.h dialects/shared/*.h)
set(usm_version_header "${PROJECT_BINARY_DIR}/layers/usm_engine/usm_interface_version.h")
set(hash_script "${CMAKE_CURRENT_LIST_DIR}/HashHeaders.cmake")

list(TRANSFORM usm_plugin_headers PREPEND "${PROJECT_SOURCE_DIR}/" OUTPUT_VARIABLE paths)
add_custom_command(OUTPUT "${usm_version_header}" DEPENDS ${paths} "${hash_script}"
  COMMAND ${CMAKE_COMMAND} "-DHEADERS=${usm_plugin_headers}" "-DOUTPUT=${usm_version_header}" -P "${hash_script}"
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" COMMENT "Hashing the plugins' headers" VERBATIM)
add_custom_target(usm_interface_version DEPENDS "${usm_version_header}")
add_dependencies(usm_engine_headers usm_interface_version)
