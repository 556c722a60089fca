# Each unit/NAME_test.c is a GLib test program; the other files in unit/ are their helpers.
# They are built by the `unit_tests` target only, which keeps a user's build short.
file(GLOB unit_tests CONFIGURE_DEPENDS unit/*_test.c)
file(GLOB unit_helpers CONFIGURE_DEPENDS unit/*.c)
list(FILTER unit_helpers EXCLUDE REGEX "_test\\.c$")

add_library(unit_helpers STATIC EXCLUDE_FROM_ALL ${unit_helpers} ../common/fault.c)
target_link_libraries(unit_helpers PUBLIC daemon client)
target_include_directories(unit_helpers PUBLIC unit)
target_compile_definitions(unit_helpers PUBLIC TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")

add_custom_target(unit_tests)
foreach(source IN LISTS unit_tests)
  get_filename_component(name "${source}" NAME_WE)
  add_executable(${name} EXCLUDE_FROM_ALL "${source}")
  target_link_libraries(${name} PRIVATE unit_helpers)
  add_dependencies(unit_tests ${name})
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES LABELS unit)
endforeach()

foreach(tool ltl_tool promela_tool)
  add_executable(${tool} EXCLUDE_FROM_ALL tools/${tool}.c)
  target_link_libraries(${tool} PRIVATE daemon)
  add_dependencies(unit_tests ${tool})
endforeach()

# With SPIND_FUZZ, libFuzzer drives the fuzz targets; otherwise they only replay given inputs.
file(GLOB fuzz_sources CONFIGURE_DEPENDS fuzz/*.c)
if(SPIND_FUZZ)
  list(FILTER fuzz_sources EXCLUDE REGEX "/replay\\.c$")
endif()
add_executable(fuzz_parsers EXCLUDE_FROM_ALL ${fuzz_sources})
target_link_libraries(fuzz_parsers PRIVATE unit_helpers web
                      $<$<BOOL:${SPIND_FUZZ}>:-fsanitize=fuzzer>)
add_dependencies(unit_tests fuzz_parsers)

# Each test_NAME.py is one CTest test, labelled with its folder's name. Debian's Python is the one
# that sees Debian's pytest.
find_program(PYTHON python3 HINTS /usr/bin)
file(GLOB python_tests CONFIGURE_DEPENDS */test_*.py)
foreach(script IN LISTS python_tests)
  string(REGEX MATCH "([^/]+)/test_([^/]+)\\.py$" unused "${script}")
  set(name "${CMAKE_MATCH_1}/${CMAKE_MATCH_2}")
  add_test(NAME ${name} COMMAND "${PYTHON}" -B -m pytest -q -rsfE "${script}")
  set_tests_properties(${name} PROPERTIES
    LABELS ${CMAKE_MATCH_1} TIMEOUT 1200 ENVIRONMENT "SPIND_BUILD=${CMAKE_BINARY_DIR}"
    SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped in ")
endforeach()
