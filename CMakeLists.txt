cmake_minimum_required(VERSION 3.25)
project(usm-ssa VERSION 0.1.0 DESCRIPTION "SSA construction engine and compiler back end" LANGUAGES C CXX)

option(USM_WARNINGS_AS_ERRORS "Fail on a compiler warning" OFF)
if(NOT CMAKE_BUILD_TYPE)
  # Not in the cache, so that a project that includes this one keeps its own.
  set(CMAKE_BUILD_TYPE Release)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ${PROJECT_IS_TOP_LEVEL})
set(CMAKE_COMPILE_WARNING_AS_ERROR ${USM_WARNINGS_AS_ERRORS})
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -fno-semantic-interposition)

set(Boost_USE_STATIC_LIBS ON)
find_package(Boost 1.81 REQUIRED COMPONENTS program_options)
find_package(fmt REQUIRED)
include(GNUInstallDirs)
include(cmake/Runtime.cmake)
include(cmake/LinkTime.cmake)
include(cmake/Layers.cmake)

usm_layer(usm_engine engine)
include(cmake/PluginInterface.cmake)
usm_layer(usm_schemes schemes USES usm_engine)
usm_layer(usm_portable isa/portable USES usm_schemes)

# What the tool and the plugins share.
add_library(usm_core SHARED)
set_target_properties(usm_core PROPERTIES OUTPUT_NAME usm-core)
target_link_libraries(usm_core PUBLIC usm_portable_headers PRIVATE usm_engine usm_schemes usm_portable)
target_link_options(usm_core PRIVATE LINKER:-Bsymbolic-functions ${usm_no_undefined})
usm_link_runtime(usm_core)
usm_optimize_across_files(usm_core usm_engine usm_schemes usm_portable)
set_target_properties(usm_core PROPERTIES EXPORT_NAME core)
target_compile_features(usm_core PUBLIC cxx_std_20)

usm_plugin(x86_64)
usm_plugin(aarch64)
usm_plugin(riscv64)
usm_plugin(clos)
usm_plugin(dyn)

usm_layer(usm_passes passes USES usm_portable)
usm_layer(usm_format_usm formats/usm USES usm_portable)
usm_layer(usm_format_qbe formats/qbe USES usm_portable)
usm_layer(usm_format_llvm formats/llvm USES usm_portable)
usm_layer(usm_format_gas formats/gas USES usm_portable)

# Every shared library costs the tool start-up time, so these come as archives.
find_library(USM_FFI_LIBRARY NAMES libffi_pic.a libffi.a ffi REQUIRED)
find_library(USM_YAML_LIBRARY NAMES libyaml-cpp.a yaml-cpp REQUIRED)
usm_layer(usm_api api KIND STATIC WITHOUT c
  USES usm_passes usm_format_usm usm_format_qbe usm_format_llvm usm_format_gas
  LIBRARIES usm_core ${USM_FFI_LIBRARY} ${USM_YAML_LIBRARY})
usm_add_layers(usm_api usm_passes usm_format_usm usm_format_qbe usm_format_llvm usm_format_gas)
target_compile_definitions(usm_api PRIVATE USM_HOST_TARGET="${CMAKE_SYSTEM_PROCESSOR}")

get_property(plugins GLOBAL PROPERTY USM_PLUGINS)

# libusm: the C interface, which is all that it exports.
file(GLOB sources CONFIGURE_DEPENDS api/c/*.cpp)
add_library(usm SHARED ${sources})
add_library(usm::usm ALIAS usm)
set_target_properties(usm PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0
  LINK_DEPENDS "${PROJECT_SOURCE_DIR}/api/c/exports.map")
target_include_directories(usm PUBLIC
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>" "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
target_compile_definitions(usm PRIVATE USM_VERSION="${PROJECT_VERSION}")
target_link_libraries(usm PRIVATE $<BUILD_INTERFACE:usm_api>)
target_link_options(usm PRIVATE "LINKER:--version-script,${PROJECT_SOURCE_DIR}/api/c/exports.map" ${usm_no_undefined})
# Both keep tables for the life of the process, and threads that end call into the core.
foreach(library usm usm_core)
  target_link_options(${library} PRIVATE LINKER:-z,nodelete)
endforeach()
usm_link_runtime(usm)
add_dependencies(usm ${plugins})

usm_layer(usm_tools tools WITHOUT ssa qbe USES usm_api)
foreach(tool ssa qbe)
  file(GLOB sources CONFIGURE_DEPENDS tools/${tool}/*.cpp)
  add_executable(usm-${tool} ${sources})
  target_compile_definitions(usm-${tool} PRIVATE USM_VERSION="${PROJECT_VERSION}")
  target_link_libraries(usm-${tool} PRIVATE usm_tools usm_api Boost::program_options)
  usm_link_runtime(usm-${tool})
  add_dependencies(usm-${tool} ${plugins})
endforeach()
add_custom_target(usm-product DEPENDS usm usm-ssa usm-qbe)

include(cmake/Install.cmake)

if(CMAKE_CXX_FLAGS MATCHES fuzzer-no-link)
  add_executable(usm-fuzz tests/fuzz/fuzz_reader.cpp)
  target_link_libraries(usm-fuzz PRIVATE usm_api)
  target_link_options(usm-fuzz PRIVATE -fsanitize=fuzzer)
  add_dependencies(usm-fuzz ${plugins})
endif()

option(USM_BUILD_TESTS "Build the tests, which need GoogleTest" ${PROJECT_IS_TOP_LEVEL})
if(USM_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
