# usm::usm is the C interface, and needs nothing else. usm::core, for plugins, needs Boost's and {fmt}'s headers.
include("${CMAKE_CURRENT_LIST_DIR}/usmTargets.cmake")

if(CMAKE_CXX_COMPILER_LOADED)
  find_package(Boost 1.81 QUIET)
  find_package(fmt QUIET)
endif()
if(TARGET Boost::headers AND TARGET fmt::fmt)
  include("${CMAKE_CURRENT_LIST_DIR}/usmPluginTargets.cmake")
  include("${CMAKE_CURRENT_LIST_DIR}/usmTarget.cmake")
  include("${CMAKE_CURRENT_LIST_DIR}/usmUnity.cmake")
  # g++ and clang mangle one of {fmt}'s templates differently, so the plugin cannot count on finding the core's copy.
  set_property(TARGET usm::core PROPERTY INTERFACE_COMPILE_DEFINITIONS FMT_HEADER_ONLY)
  # Using what the core does not offer is an error of the link. But clang leaves a sanitizer's functions undefined.
  if(NOT CMAKE_CXX_FLAGS MATCHES sanitize)
    set_property(TARGET usm::core PROPERTY INTERFACE_LINK_OPTIONS LINKER:--no-undefined)
  endif()
elseif(usm_FIND_REQUIRED_core)
  set(usm_FOUND FALSE)
  set(usm_NOT_FOUND_MESSAGE "usm::core needs the CXX language, Boost 1.81 and {fmt}")
endif()
