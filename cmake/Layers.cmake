# A layer is a source folder that sees only its own headers and those of the layers that it USES.
# Each layer's include directory holds one link, to its folder, so any other #include fails to compile.
# The subfolders after WITHOUT are left to other targets. With PRIVATE_HEADERS, those who link it see none.
function(usm_layer name folder)
  cmake_parse_arguments(PARSE_ARGV 2 layer "PRIVATE_HEADERS" "KIND" "USES;LIBRARIES;WITHOUT")
  if(NOT layer_KIND)
    set(layer_KIND OBJECT)
  endif()

  set(view "${PROJECT_BINARY_DIR}/layers/${name}")
  cmake_path(GET folder PARENT_PATH parent)
  file(MAKE_DIRECTORY "${view}/${parent}")
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${folder}" "${view}/${folder}" SYMBOLIC)
  add_library(${name}_headers INTERFACE)
  target_include_directories(${name}_headers INTERFACE "${view}")
  list(TRANSFORM layer_USES APPEND _headers)
  target_link_libraries(${name}_headers INTERFACE ${layer_USES} usm_fmt Boost::headers)

  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/${folder}/*.cpp")
  foreach(subfolder IN LISTS layer_WITHOUT)
    file(GLOB_RECURSE others "${PROJECT_SOURCE_DIR}/${folder}/${subfolder}/*.cpp")
    list(REMOVE_ITEM sources ${others})
  endforeach()
  add_library(${name} ${layer_KIND} ${sources})
  usm_compile_by_folder(${name})
  if(layer_PRIVATE_HEADERS)
    target_link_libraries(${name} PRIVATE $<BUILD_INTERFACE:${name}_headers> ${layer_LIBRARIES})
  else()
    target_link_libraries(${name} PUBLIC ${name}_headers PRIVATE ${layer_LIBRARIES})
  endif()
endfunction()

# A plugin is loaded at run time from lib/usm. Nothing links against it.
# It sees no more of the core than a plugin of another project does.
function(usm_plugin folder)
  cmake_path(GET folder FILENAME name)
  usm_layer(usm_${name} ${folder} KIND MODULE LIBRARIES usm_plugin_interface)
  set_target_properties(usm_${name} PROPERTIES
    PREFIX "" OUTPUT_NAME usm-${name} CXX_VISIBILITY_PRESET hidden
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/usm")
  target_link_options(usm_${name} PRIVATE ${usm_no_undefined})
  usm_link_runtime(usm_${name})
  usm_optimize_across_files(usm_${name})
  set_property(GLOBAL APPEND PROPERTY USM_PLUGINS usm_${name})
endfunction()
