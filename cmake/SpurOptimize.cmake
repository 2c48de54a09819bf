# spur_optimize(<target> <shader>... [FLAGS <flag>...] [DEPENDS <file>...]
#               [OUTPUT_DIRECTORY <folder>] [OUTPUT_VARIABLE <variable>])
#
# Adds a target with one build rule for each shader. docs/installing.md describes the arguments.
cmake_policy(VERSION 3.20...3.25)

# A result keeps its shader's relative path, so that namesakes in different folders stay apart.
function(_spur_result_name result shader)
  set(base "${CMAKE_CURRENT_SOURCE_DIR}")
  cmake_path(IS_PREFIX CMAKE_CURRENT_SOURCE_DIR "${shader}" is_in_sources)
  cmake_path(IS_PREFIX CMAKE_CURRENT_BINARY_DIR "${shader}" is_in_build)
  cmake_path(IS_PREFIX CMAKE_CURRENT_BINARY_DIR "${base}" build_holds_sources)
  if(is_in_build AND NOT (is_in_sources AND build_holds_sources))
    set(base "${CMAKE_CURRENT_BINARY_DIR}")
  endif()
  cmake_path(RELATIVE_PATH shader BASE_DIRECTORY "${base}" OUTPUT_VARIABLE name)
  string(REPLACE "../" "__/" name "${name}")
  if(NOT name MATCHES "\\.spv$")
    string(APPEND name ".spv")
  endif()
  set(${result} "${name}" PARENT_SCOPE)
endfunction()

function(spur_optimize target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "OUTPUT_DIRECTORY;OUTPUT_VARIABLE" "FLAGS;DEPENDS")
  if(NOT DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "spur_optimize(${target}) has no shaders; they come before any keyword")
  endif()
  if(NOT DEFINED arg_FLAGS)
    set(arg_FLAGS -O)
  endif()
  if(NOT DEFINED arg_OUTPUT_DIRECTORY)
    set(arg_OUTPUT_DIRECTORY "${target}")
  endif()
  cmake_path(ABSOLUTE_PATH arg_OUTPUT_DIRECTORY BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

  if(SPUR_HOST_PROGRAM)
    set(program "${SPUR_HOST_PROGRAM}")
  elseif(TARGET spur::program)
    set(program "$<TARGET_FILE:spur::program>")
  else()
    message(FATAL_ERROR "spur_optimize needs SPUR_BUILD_PROGRAM, or a path in SPUR_HOST_PROGRAM")
  endif()

  set(shaders "")
  foreach(shader IN LISTS arg_UNPARSED_ARGUMENTS)
    cmake_path(ABSOLUTE_PATH shader NORMALIZE)
    list(APPEND shaders "${shader}")
  endforeach()
  list(REMOVE_DUPLICATES shaders)

  set(outputs "")
  foreach(shader IN LISTS shaders)
    _spur_result_name(name "${shader}")
    cmake_path(SET output NORMALIZE "${arg_OUTPUT_DIRECTORY}/${name}")
    if(output IN_LIST shaders OR output IN_LIST outputs)
      message(FATAL_ERROR "spur_optimize(${target}): the result of ${shader} would overwrite "
                          "${output}, which is a shader or another's result")
    endif()
    cmake_path(GET output PARENT_PATH folder)
    add_custom_command(OUTPUT "${output}"
      COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
      COMMAND "${program}" opt ${arg_FLAGS} "${shader}" -o "${output}"
      DEPENDS "${program}" "${shader}" ${arg_DEPENDS}
      COMMENT "Optimizing ${name}"
      VERBATIM)
    list(APPEND outputs "${output}")
  endforeach()

  add_custom_target(${target} ALL DEPENDS ${outputs})
  if(DEFINED arg_OUTPUT_VARIABLE)
    set(${arg_OUTPUT_VARIABLE} "${outputs}" PARENT_SCOPE)
  endif()
endfunction()
