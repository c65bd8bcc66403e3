# usm_target(LIBRARY NAME name [NAMESPACE namespace] [COPY_OF name] [ALIAS name] [QBE_NAME name])
#
# Makes the module LIBRARY the hardware target NAME, in the file usm-NAME.so.
#   NAMESPACE  The code is in usm::NAMESPACE. By default that is usm::NAME.
#   COPY_OF    `usm-ssa --test` also runs the cases of that target on this one.
#   ALIAS      Stands for NAME in a file's name, as in sum.ALIAS.s.
#   QBE_NAME   Stands for NAME in `usm-qbe -t`.
# The last two become files beside the plugin, so that the tools can look them up without loading any plugin.
function(usm_target library)
  cmake_parse_arguments(PARSE_ARGV 1 target "" "NAME;NAMESPACE;COPY_OF;ALIAS;QBE_NAME" "")
  if(NOT target_NAME MATCHES "^[A-Za-z][A-Za-z0-9_]*$")
    message(FATAL_ERROR "'${target_NAME}' cannot name a target: use a letter, then letters, digits and underscores")
  endif()
  if(NOT target_NAMESPACE)
    set(target_NAMESPACE ${target_NAME})
  endif()
  set_target_properties(${library} PROPERTIES PREFIX "" OUTPUT_NAME usm-${target_NAME} CXX_VISIBILITY_PRESET hidden)
  target_compile_definitions(${library} PRIVATE USM_TARGET_NAMESPACE=${target_NAMESPACE}
    USM_TARGET_NAME="${target_NAME}" USM_TARGET_ORIGINAL="${target_COPY_OF}")

  get_target_property(folder ${library} LIBRARY_OUTPUT_DIRECTORY)
  if(NOT folder)
    set(folder "${CMAKE_CURRENT_BINARY_DIR}")
  endif()
  list(TRANSFORM target_ALIAS APPEND .alias)
  list(TRANSFORM target_QBE_NAME APPEND .qbe)
  foreach(file IN LISTS target_ALIAS target_QBE_NAME)
    file(CONFIGURE OUTPUT "${folder}/${file}" CONTENT "${target_NAME}\n")
    set_property(GLOBAL APPEND PROPERTY USM_TARGET_NAME_FILES "${folder}/${file}")
  endforeach()
endfunction()
