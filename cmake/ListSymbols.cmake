# A script. It writes to OUTPUT a version script that gives the version USM_PLUGIN to the classes, functions and
# variables that HEADERS declare, and USM_PRIVATE to all else.
#
# clang-format starts a declaration at namespace scope, and nothing else, in the first column. So those lines hold
# the names, which become patterns for mangled symbols (the Itanium C++ ABI, "External Names").
cmake_policy(VERSION 3.25)

function(mangle qualified_name result)
  string(REPLACE "::" ";" parts "${qualified_name}")
  set(mangled "")
  foreach(part IN LISTS parts)
    string(LENGTH "${part}" length)
    string(APPEND mangled "${length}${part}")
  endforeach()
  set(${result} "${mangled}" PARENT_SCOPE)
endfunction()

set(word "[A-Za-z_][A-Za-z0-9_]*")
set(names fmt)  # which the core carries: see Runtime.cmake
foreach(header IN LISTS HEADERS)
  file(READ "${header}" text)
  # Brackets and semicolons mean something in a CMake list.
  string(REGEX REPLACE "//[^\n]*|\\[\\[[^]]*\\]\\] *|[][]" "" text "${text}")
  string(REPLACE ";" "@" text "${text}")
  string(REGEX MATCHALL "\n[A-Za-z][^\n]*" lines "${text}")
  set(namespaces "")
  foreach(line IN LISTS lines)
    set(declared "")
    if(line MATCHES "^\nnamespace (usm[A-Za-z0-9_:]*)")
      set(outer ${CMAKE_MATCH_1})
      list(APPEND namespaces ${outer})
    elseif(line MATCHES "^\nnamespace ([A-Za-z0-9_:]+)")
      list(APPEND namespaces ${outer}::${CMAKE_MATCH_1})
    elseif(line MATCHES "^\n(class|struct) (${word})( |$)")
      set(declared ${CMAKE_MATCH_2})
    elseif(line MATCHES "^\nextern .* (${word})@")
      set(declared ${CMAKE_MATCH_1})
    else()
      string(REGEX MATCHALL "${word}\\(" declared "${line}")
      list(TRANSFORM declared REPLACE "\\(" "")
    endif()
    foreach(namespace IN LISTS namespaces)
      list(TRANSFORM declared PREPEND ${namespace}:: OUTPUT_VARIABLE qualified)
      list(APPEND names ${qualified})
    endforeach()
  endforeach()
endforeach()
list(REMOVE_DUPLICATES names)

set(patterns "")
foreach(name IN LISTS names)
  mangle(${name} mangled)
  # Members and functions; const members; type information and virtual tables.
  string(APPEND patterns "  _ZN${mangled}*; _ZNK${mangled}*; _ZT?N${mangled}*;\n")
endforeach()
file(CONFIGURE OUTPUT "${OUTPUT}" @ONLY CONTENT [[
USM_PLUGIN {
  __wrap___cxa_*;
@patterns@};
USM_PRIVATE { *; };
]])
