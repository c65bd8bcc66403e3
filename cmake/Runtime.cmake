# Relocating libstdc++.so takes a millisecond, a good part of a small compilation. So the tool, the core and
# each plugin carry private copies of what they use of it, and the core carries {fmt}, which would load it.
# They share libgcc_s, so exceptions pass between them, and all allocate exceptions in the core.
include(CMakeDependentOption)
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libstdc++.a
  OUTPUT_VARIABLE usm_runtime_archive OUTPUT_STRIP_TRAILING_WHITESPACE)
cmake_dependent_option(USM_STATIC_RUNTIME "Link libstdc++ and {fmt} statically, for a quicker start" ON
  "IS_ABSOLUTE \"${usm_runtime_archive}\";fmt_VERSION_MAJOR EQUAL 9;NOT CMAKE_CXX_FLAGS MATCHES sanitize|stdlib" OFF)

# clang leaves a sanitizer's own functions to the executable.
if(NOT CMAKE_CXX_FLAGS MATCHES sanitize)
  set(usm_no_undefined LINKER:--no-undefined)
endif()

add_library(usm_fmt INTERFACE)
if(USM_STATIC_RUNTIME)
  target_include_directories(usm_fmt SYSTEM INTERFACE $<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>)
  target_compile_definitions(usm_fmt INTERFACE FMT_SHARED)
else()
  target_link_libraries(usm_fmt INTERFACE fmt::fmt)
endif()

function(usm_link_runtime target)
  if(NOT USM_STATIC_RUNTIME)
    return()
  endif()
  target_link_options(${target} PRIVATE -static-libstdc++ LINKER:--exclude-libs,libstdc++.a LINKER:--gc-sections)
  foreach(function allocate_exception free_exception allocate_dependent_exception free_dependent_exception
      get_globals get_globals_fast)
    target_link_options(${target} PRIVATE LINKER:--wrap=__cxa_${function})
  endforeach()
  if(target STREQUAL usm_core)
    set(folder "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
    target_sources(${target} PRIVATE "${folder}/fmt_library.cpp" "${folder}/exception_runtime.cpp")
    # The linker renames calls after the optimiser has run, which therefore must not see these functions.
    set_source_files_properties("${folder}/exception_runtime.cpp" PROPERTIES COMPILE_OPTIONS -fno-lto)
  endif()
endfunction()
