cmake_minimum_required(VERSION 3.22)
project(spind VERSION 2.0.0 LANGUAGES C
        DESCRIPTION "Verification server for LTL tasks, Promela models and TLA+ specs")

option(SPIND_WERROR "Treat warnings as errors" OFF)
option(SPIND_SANITIZE "Build with AddressSanitizer and UBSan" OFF)
option(SPIND_FUZZ "Build the fuzz targets with libFuzzer and the sanitizers (needs clang)" OFF)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_definitions(_GNU_SOURCE SPIND_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes
                    -fstack-protector-strong)
add_link_options(LINKER:--as-needed)
if(SPIND_WERROR)
  add_compile_options(-Werror)
endif()
if(SPIND_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()
if(SPIND_SANITIZE OR SPIND_FUZZ)
  add_compile_options(-O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(SHARED REQUIRED IMPORTED_TARGET glib-2.0>=2.70 libcjson libzstd)
pkg_check_modules(DAEMON REQUIRED IMPORTED_TARGET libuv>=1.44 sqlite3>=3.38
                  libsystemd libseccomp)
pkg_check_modules(CLIENT REQUIRED IMPORTED_TARGET libarchive)
pkg_check_modules(WEB REQUIRED IMPORTED_TARGET libmicrohttpd libsystemd libseccomp)

include(cmake/Parts.cmake)
include(cmake/WebAssets.cmake)

# Both programs live on small JSON nodes, which mimalloc serves faster than the C library does.
spind_part(common -Wl,--push-state,--no-as-needed,-lmimalloc,--pop-state PkgConfig::SHARED m)
target_include_directories(common PUBLIC include)
spind_part(daemon common PkgConfig::DAEMON)
spind_embed(daemon "${CMAKE_SOURCE_DIR}/schema.sql")
spind_embed(daemon "${CMAKE_SOURCE_DIR}/config/spind.json")
spind_part(client common PkgConfig::CLIENT csv)

spind_program(spind daemon)
spind_program(spinctl client)
# A program of its own, or loading the HTTP library would slow the start of every command.
file(GLOB_RECURSE web_sources CONFIGURE_DEPENDS web/*.c)
list(FILTER web_sources EXCLUDE REGEX "/web/main\\.c$")
add_library(web STATIC ${web_sources})
target_include_directories(web PUBLIC web)
target_link_libraries(web PUBLIC client PkgConfig::WEB)
spind_web_assets(web)
spind_program(spind-web web)
add_dependencies(spinctl spind-web)

include(cmake/Install.cmake)

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
