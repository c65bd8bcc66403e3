# A release build by g++ is optimised across files: each shared object as a whole, and each layer that several
# programs link once, into one ordinary object.
include(CMakeDependentOption)
cmake_dependent_option(USM_LINK_TIME_OPTIMIZATION "Optimise across files" ON
  "CMAKE_CXX_COMPILER_ID STREQUAL GNU;CMAKE_BUILD_TYPE STREQUAL Release" OFF)
# With several partitions, the layers' private names would clash. g++ 12 sees overflows that cannot happen in the
# library code that it inlines.
set(usm_link_time_flags -flto -flto-partition=one -Wno-stringop-overflow -Wno-stringop-overread)

function(usm_optimize_across_files)
  if(NOT USM_LINK_TIME_OPTIMIZATION)
    return()
  endif()
  foreach(target IN LISTS ARGN)
    target_compile_options(${target} PRIVATE -flto --param=early-inlining-insns=20 --param=max-inline-insns-auto=40
      --param=inline-unit-growth=200 -fvect-cost-model=cheap)
    target_link_options(${target} PRIVATE ${usm_link_time_flags})
  endforeach()
endfunction()

# Adds the objects of the layers that follow to a library. They are optimised together.
function(usm_add_layers library first)
  set(layers ${first} ${ARGN})
  list(TRANSFORM layers REPLACE "(.+)" "$<TARGET_OBJECTS:\\1>" OUTPUT_VARIABLE objects)
  if(USM_LINK_TIME_OPTIMIZATION)
    usm_optimize_across_files(${layers})
    add_custom_command(OUTPUT ${first}.o DEPENDS ${layers} ${objects} COMMAND_EXPAND_LISTS
      COMMAND ${CMAKE_CXX_COMPILER} -r ${usm_link_time_flags} -flinker-output=nolto-rel -fPIC ${objects} -o ${first}.o)
    set(objects "${CMAKE_CURRENT_BINARY_DIR}/${first}.o")
  endif()
  target_sources(${library} PRIVATE ${objects})
endfunction()
