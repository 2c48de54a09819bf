# spur_unify_folders(<target> <source>...)
#
# With SPUR_UNITY, compiles those of the sources that share a folder as one file. Their private names
# must therefore differ.
function(spur_unify_folders target)
  if(NOT SPUR_UNITY)
    return()
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  # One source's local may well have the name of another's helper, and g++ takes them for headers.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-Wno-shadow>
    "$<$<CXX_COMPILER_ID:GNU>:-Wshadow=local;-Wno-subobject-linkage>")
  foreach(source IN LISTS ARGN)
    # These would change what names mean in the sources that follow.
    file(STRINGS ${source} leaks REGEX "^using enum|^# *define" LIMIT_COUNT 1)
    if(NOT leaks)
      file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR} ${source})
      cmake_path(GET path PARENT_PATH folder)
      string(MAKE_C_IDENTIFIER ${folder} group)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()
