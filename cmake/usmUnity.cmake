# Most of the time that a small file takes to compile goes into the headers that it shares with its neighbours.
# So the files of one folder are compiled as one, and their private names must differ.
option(USM_UNITY_BUILD "Compile the files of a folder together" ON)

function(usm_compile_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${USM_UNITY_BUILD} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY "${PROJECT_SOURCE_DIR}")
    string(MAKE_C_IDENTIFIER "${folder}" group)
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()
