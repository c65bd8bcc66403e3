# A script. It builds in FOLDER, with the C compiler CC, a library OUTPUT that has the soname of LIBRARY and an empty
# definition of each of its symbols of the version USM_PLUGIN. OUTPUT is untouched if those are the same as before, so
# that a change inside the core relinks no plugin.
cmake_policy(VERSION 3.25)

execute_process(COMMAND "${NM}" -D --defined-only -P "${LIBRARY}" OUTPUT_VARIABLE table COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[A-Za-z0-9_]+@@USM_PLUGIN ." symbols "${table}")
list(FILTER symbols EXCLUDE REGEX "^USM_PLUGIN@")  # llvm-nm lists the version itself that way
if(NOT symbols)
  message(FATAL_ERROR "${NM} shows no symbol of the version USM_PLUGIN in ${LIBRARY}")
endif()
list(TRANSFORM symbols REPLACE "(.*)@@.* [TW]$" "void \\1(void) {}\n")
list(TRANSFORM symbols REPLACE "(.*)@@.*" "char \\1[1] = {1}\\\\;\n")
string(JOIN "" source ${symbols})

cmake_path(GET LIBRARY FILENAME soname)
file(WRITE "${FOLDER}/stub.c" "${source}")
file(WRITE "${FOLDER}/stub.map" "USM_PLUGIN { *; };\n")
execute_process(COMMAND "${CC}" -shared -fPIC -nostdlib -w -s stub.c -Wl,--version-script,stub.map,-soname,${soname} -o stub
  WORKING_DIRECTORY "${FOLDER}" COMMAND_ERROR_IS_FATAL ANY)
file(COPY_FILE "${FOLDER}/stub" "${OUTPUT}" ONLY_IF_DIFFERENT)
