find_package(GTest REQUIRED)
find_package(zydis REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/(generator|fuzz)/")
add_executable(usm-tests ${sources})
# Tests reuse their private names, so they are compiled one by one, with what nearly all include precompiled.
target_precompile_headers(usm-tests PRIVATE <gmock/gmock.h> <fmt/format.h> <algorithm> <filesystem> <functional>)
# The time goes into the code under test, and into compiling the tests themselves.
target_compile_options(usm-tests PRIVATE -O0)
target_include_directories(usm-tests PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(usm-tests PRIVATE usm usm_tools usm_driver usm_core GTest::gmock Zydis::Zydis)
add_dependencies(usm-tests usm-product)
set_source_files_properties(support/paths.cpp PROPERTIES COMPILE_DEFINITIONS
  "USM_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";USM_BINARY_DIR=\"${PROJECT_BINARY_DIR}\""
  SKIP_PRECOMPILE_HEADERS ON)

add_test(NAME usm-tests COMMAND usm-tests)

add_executable(usm-generate generator/main.cpp differential/evaluator.cpp differential/exact_integers.cpp
  differential/model.cpp differential/random_program.cpp differential/random_vectors.cpp
  differential/vector_values.cpp)
target_include_directories(usm-generate PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(usm-generate PRIVATE fmt::fmt Boost::headers)
target_compile_options(usm-generate PRIVATE -O0)
add_dependencies(usm-tests usm-generate)
