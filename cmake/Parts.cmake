# Builds FILE into TARGET as `const char asset_NAME_EXT[]`, NUL-terminated, with its length in
# `const unsigned asset_NAME_EXT_size`.
function(spind_embed target file)
  get_filename_component(name "${file}" NAME)
  string(MAKE_C_IDENTIFIER "asset_${name}" symbol)
  set(source "${CMAKE_BINARY_DIR}/assets/${symbol}.c")
  configure_file("${CMAKE_SOURCE_DIR}/cmake/asset.c.in" "${source}" @ONLY)
  set_source_files_properties("${source}" PROPERTIES OBJECT_DEPENDS "${file}")
  target_sources(${target} PRIVATE "${source}")
endfunction()

# A top-level folder becomes a static library that links ARGN. Files under any `assets` folder
# in it are embedded, not compiled.
function(spind_part folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${folder}/*.c")
  file(GLOB_RECURSE assets CONFIGURE_DEPENDS "${folder}/*")
  list(FILTER sources EXCLUDE REGEX "/${folder}/main\\.c$|/assets/[^/]*$")
  list(FILTER assets INCLUDE REGEX "/assets/[^/]*$")
  add_library(${folder} STATIC ${sources})
  target_include_directories(${folder} PUBLIC ${folder})
  target_link_libraries(${folder} PUBLIC ${ARGN})
  foreach(asset IN LISTS assets)
    spind_embed(${folder} "${asset}")
  endforeach()
endfunction()

function(spind_program name folder)
  add_executable(${name} ${folder}/main.c)
  target_link_libraries(${name} PRIVATE ${folder})
endfunction()
