# Relocating libstdc++.so takes a millisecond, a good part of a small compilation. So the tool, the core and
# each plugin carry private copies of what they use of it, and the core carries {fmt}, which would load it.
# They share libgcc_s, so exceptions pass between them.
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
  # A copy never frees its reserve for exceptions, so a library that has one must not be unloaded.
  target_link_options(${target} PRIVATE
    -static-libstdc++ LINKER:--exclude-libs,libstdc++.a LINKER:--gc-sections LINKER:-z,nodelete)
  if(target STREQUAL usm_core)
    target_sources(${target} PRIVATE "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/fmt_library.cpp")
  endif()
endfunction()
