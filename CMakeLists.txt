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
include(cmake/usmUnity.cmake)
include(cmake/Layers.cmake)
include(cmake/usmTarget.cmake)

usm_layer(usm_engine engine)
usm_layer(usm_schemes schemes USES usm_engine)
usm_layer(usm_portable isa/portable USES usm_schemes)
usm_layer(usm_assembly_syntax assembly/syntax USES usm_engine)
usm_layer(usm_dialects dialects/shared USES usm_portable)

# What the tools and the plugins share.
set(core_layers usm_engine usm_schemes usm_portable usm_assembly_syntax usm_dialects)
add_library(usm_core SHARED)
set_target_properties(usm_core PROPERTIES OUTPUT_NAME usm-core)
target_link_libraries(usm_core PRIVATE ${core_layers})
target_link_options(usm_core PRIVATE LINKER:-Bsymbolic-functions ${usm_no_undefined})
usm_link_runtime(usm_core)
usm_optimize_across_files(usm_core ${core_layers})

set(core_folders engine schemes isa/portable assembly/syntax dialects/shared)
include(cmake/PluginInterface.cmake)

foreach(folder isa/x86_64 isa/aarch64 isa/riscv64 dialects/clos dialects/dyn)
  usm_plugin(${folder})
endforeach()
usm_target(usm_x86_64 NAME x86_64 QBE_NAME amd64_sysv)
usm_target(usm_aarch64 NAME aarch64 ALIAS arm64 QBE_NAME arm64)
usm_target(usm_riscv64 NAME riscv64 QBE_NAME rv64)

usm_layer(usm_object object USES usm_engine)
usm_layer(usm_assembly assembly WITHOUT syntax USES usm_schemes)
usm_layer(usm_passes passes USES usm_portable)
usm_layer(usm_format_usm formats/usm USES usm_portable)
usm_layer(usm_format_qbe formats/qbe USES usm_portable)
usm_layer(usm_llvm_translate formats/llvm/translate USES usm_portable)
usm_layer(usm_llvm_text formats/llvm/text USES usm_llvm_translate)
usm_layer(usm_llvm_bitcode formats/llvm/bitcode USES usm_llvm_translate)

# Every shared library costs the tool start-up time, so these come as archives.
find_library(USM_FFI_LIBRARY NAMES libffi_pic.a libffi.a ffi REQUIRED)
find_library(USM_YAML_LIBRARY NAMES libyaml-cpp.a yaml-cpp REQUIRED)
set(driver_layers usm_object usm_assembly usm_passes usm_format_usm usm_format_qbe)
usm_layer(usm_driver driver KIND STATIC USES ${driver_layers} usm_llvm_text usm_llvm_bitcode
  LIBRARIES usm_core ${USM_FFI_LIBRARY})
foreach(layer IN LISTS driver_layers)
  usm_add_layers(usm_driver ${layer})
endforeach()
# The readers call the translator for every instruction.
usm_add_layers(usm_driver usm_llvm_text usm_llvm_bitcode usm_llvm_translate)
target_compile_definitions(usm_driver PRIVATE USM_HOST_TARGET="${CMAKE_SYSTEM_PROCESSOR}")

get_property(plugins GLOBAL PROPERTY USM_PLUGINS)

# libusm: the C interface, which is all that it exports.
usm_layer(usm api KIND SHARED PRIVATE_HEADERS USES usm_driver LIBRARIES $<BUILD_INTERFACE:usm_driver>)
add_library(usm::usm ALIAS usm)
set_target_properties(usm PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0
  LINK_DEPENDS "${PROJECT_SOURCE_DIR}/api/exports.map")
target_include_directories(usm PUBLIC
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>" "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
target_compile_definitions(usm PRIVATE USM_VERSION="${PROJECT_VERSION}")
target_link_options(usm PRIVATE "LINKER:--version-script,${PROJECT_SOURCE_DIR}/api/exports.map" ${usm_no_undefined})
# Both keep tables for the life of the process, and threads that end call into the core.
foreach(library usm usm_core)
  target_link_options(${library} PRIVATE LINKER:-z,nodelete)
endforeach()
usm_link_runtime(usm)
add_dependencies(usm ${plugins})

# A folder of tools/ that has a file usm_FOLDER.cpp is the program usm-FOLDER. The other folders are shared.
file(GLOB programs CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/tools" tools/*/usm_*.cpp)
list(TRANSFORM programs REPLACE "/.*" "")
usm_layer(usm_tools tools KIND STATIC WITHOUT ${programs} USES usm_driver LIBRARIES usm_driver ${USM_YAML_LIBRARY})
foreach(tool IN LISTS programs)
  file(GLOB sources CONFIGURE_DEPENDS tools/${tool}/*.cpp)
  add_executable(usm-${tool} ${sources})
  usm_compile_by_folder(usm-${tool})
  target_compile_definitions(usm-${tool} PRIVATE USM_VERSION="${PROJECT_VERSION}")
  target_link_libraries(usm-${tool} PRIVATE usm_tools Boost::program_options)
  usm_link_runtime(usm-${tool})
  add_dependencies(usm-${tool} ${plugins})
endforeach()
add_custom_command(TARGET usm-cc POST_BUILD
  COMMAND ${CMAKE_COMMAND} -E create_symlink usm-cc "$<TARGET_FILE_DIR:usm-cc>/usm-c++")
list(TRANSFORM programs PREPEND usm-)
add_custom_target(usm-product DEPENDS usm ${programs})

include(cmake/Install.cmake)

if(CMAKE_CXX_FLAGS MATCHES fuzzer-no-link)
  add_executable(usm-fuzz tests/fuzz/fuzz_reader.cpp)
  target_link_libraries(usm-fuzz PRIVATE usm_driver)
  target_link_options(usm-fuzz PRIVATE -fsanitize=fuzzer)
  add_dependencies(usm-fuzz ${plugins})
endif()

option(USM_BUILD_TESTS "Build the tests, which need GoogleTest" ${PROJECT_IS_TOP_LEVEL})
if(USM_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
