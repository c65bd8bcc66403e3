# usm_target(LIBRARY NAME name [NAMESPACE namespace] [ALIAS name] [QBE_NAME name])
#
# Makes the module LIBRARY the hardware target NAME, in the file usm-NAME.so. Its code is in usm::NAMESPACE, which is
# usm::NAME by default.
function(usm_target library)
  cmake_parse_arguments(PARSE_ARGV 1 target "" "NAME;NAMESPACE;ALIAS;QBE_NAME" "")
  if(NOT target_NAME MATCHES "^[A-Za-z][A-Za-z0-9_]*$")
    message(FATAL_ERROR "'${target_NAME}' cannot name a target: use a letter, then letters, digits and underscores")
  endif()
  if(NOT target_NAMESPACE)
    set(target_NAMESPACE ${target_NAME})
  endif()
  set_target_properties(${library} PROPERTIES PREFIX "" OUTPUT_NAME usm-${target_NAME} CXX_VISIBILITY_PRESET hidden)
  target_compile_definitions(${library} PRIVATE USM_TARGET_NAMESPACE=${target_NAMESPACE}
    USM_TARGET_NAME="${target_NAME}" USM_TARGET_ALIAS="${target_ALIAS}" USM_TARGET_QBE_NAME="${target_QBE_NAME}")
endfunction()
