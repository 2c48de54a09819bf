# spur_optimize(<target> <shader>... [VARIANTS <table>] <common>)
# spur_pipeline(<target> <stage>... <common>)
#
# <common>: [FLAGS <flag>...] [SPECIALIZE <name>=<value>...] [HEADER <file>] [HEADER_PREFIX <name>]
#           [DEPENDS <file>...] [OUTPUT_DIRECTORY <folder>] [OUTPUT_VARIABLE <variable>]
#
# Each adds a target that runs the program. docs/building.md describes the arguments.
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

# The files that the flags name. The program runs in the current build folder.
function(_spur_files_in_flags result)
  set(files "")
  set(flag "")
  foreach(word IN LISTS ARGN)
    if(NOT flag AND word MATCHES "^(--next-stage|--variants|-Oconfig)=(.+)")
      set(flag "${CMAKE_MATCH_1}")
      set(word "${CMAKE_MATCH_2}")
    elseif(NOT flag)
      if(word MATCHES "^(--next-stage|--variants|-Oconfig)$")
        set(flag "${word}")
      endif()
      continue()
    endif()
    if(NOT word MATCHES "^\\$<")
      cmake_path(ABSOLUTE_PATH word BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE)
    endif()
    list(APPEND files "${word}")
    get_source_file_property(is_generated "${word}" GENERATED)
    if(flag STREQUAL "-Oconfig" AND EXISTS "${word}" AND NOT is_generated)
      set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${word}")
      file(READ "${word}" text)
      string(REGEX REPLACE "(^|[ \t\r\n])#[^\r\n]*" "" text "${text}")
      string(REGEX MATCHALL "--next-stage[= \t\r\n]+(\"[^\"]*\"|[^ \t\r\n]+)" stages "${text}")
      list(TRANSFORM stages REPLACE "^--next-stage[= \t\r\n]+\"?([^\"]*)\"?" "--next-stage=\\1")
      _spur_files_in_flags(named ${stages})
      list(APPEND files ${named})
    endif()
    set(flag "")
  endforeach()
  set(${result} "${files}" PARENT_SCOPE)
endfunction()

# Sets `shaders`, `program`, `flags` and `inputs` from the caller's parsed arguments.
macro(_spur_prepare caller)
  if(NOT DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "${caller}(${target}) has no shaders; they come before any keyword")
  endif()
  if(DEFINED arg_HEADER_PREFIX AND NOT DEFINED arg_HEADER)
    message(FATAL_ERROR "${caller}(${target}): HEADER_PREFIX needs HEADER")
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
    message(FATAL_ERROR "${caller} needs SPUR_BUILD_PROGRAM, or a path in SPUR_HOST_PROGRAM")
  endif()

  set(flags ${arg_FLAGS})
  foreach(setting IN LISTS arg_SPECIALIZE)
    list(APPEND flags "--specialize=${setting}")
  endforeach()
  if(DEFINED arg_VARIANTS)
    cmake_path(ABSOLUTE_PATH arg_VARIANTS NORMALIZE)
    list(APPEND flags "--variants=${arg_VARIANTS}")
  endif()
  _spur_files_in_flags(inputs ${flags})
  list(APPEND inputs "${program}" ${arg_DEPENDS})

  set(shaders "")
  foreach(shader IN LISTS arg_UNPARSED_ARGUMENTS)
    cmake_path(ABSOLUTE_PATH shader NORMALIZE)
    list(APPEND shaders "${shader}")
  endforeach()
  list(REMOVE_DUPLICATES shaders)
  set(outputs "")
endmacro()

# Appends to `outputs`.
macro(_spur_claim caller)
  if(output IN_LIST shaders OR output IN_LIST outputs)
    message(FATAL_ERROR "${caller}(${target}): the result of ${shader} would overwrite "
                        "${output}, which is a shader or another's result")
  endif()
  list(APPEND outputs "${output}")
endmacro()

# The name that --out-dir gives the shader's result.
function(_spur_name_in_folder result shader)
  cmake_path(GET shader FILENAME name)
  string(REGEX REPLACE "(\\.[sS][pP][vV])[aA][sS][mM]$" "\\1" name "${name}")
  set(${result} "${name}" PARENT_SCOPE)
endfunction()

# One rule for all the shaders, and a library that puts the header on the include path.
macro(_spur_embed command)
  cmake_path(ABSOLUTE_PATH arg_HEADER BASE_DIRECTORY "${arg_OUTPUT_DIRECTORY}" NORMALIZE
             OUTPUT_VARIABLE outputs)
  cmake_path(GET outputs PARENT_PATH folder)
  if(DEFINED arg_HEADER_PREFIX)
    list(APPEND flags "--header-prefix=${arg_HEADER_PREFIX}")
  endif()
  add_custom_command(OUTPUT "${outputs}"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
    COMMAND "${program}" ${command} ${flags} ${shaders} "--header=${outputs}"
    DEPENDS ${shaders} ${inputs}
    COMMENT "Embedding shaders in ${arg_HEADER}"
    VERBATIM)
  add_library(${target} INTERFACE "${outputs}")
  target_include_directories(${target} INTERFACE "$<BUILD_INTERFACE:${arg_OUTPUT_DIRECTORY}>")
endmacro()

function(spur_optimize target)
  cmake_parse_arguments(PARSE_ARGV 1 arg ""
    "HEADER;HEADER_PREFIX;OUTPUT_DIRECTORY;OUTPUT_VARIABLE;VARIANTS" "FLAGS;SPECIALIZE;DEPENDS")
  _spur_prepare(spur_optimize)
  if(DEFINED arg_HEADER)
    _spur_embed(opt)
  else()
    foreach(shader IN LISTS shaders)
      _spur_result_name(name "${shader}")
      cmake_path(SET output NORMALIZE "${arg_OUTPUT_DIRECTORY}/${name}")
      cmake_path(GET output PARENT_PATH folder)
      set(destination -o "${output}")
      # Which variants differ is only known afterwards, so their index stands for them.
      if(DEFINED arg_VARIANTS OR "${arg_SPECIALIZE}" MATCHES "=[^=;]*,")
        _spur_name_in_folder(stem "${shader}")
        string(REGEX REPLACE "\\.[sS][pP][vV]$" "" stem "${stem}")
        set(output "${folder}/${stem}.index.json")
        set(destination --out-dir "${folder}")
      endif()
      _spur_claim(spur_optimize)
      add_custom_command(OUTPUT "${output}"
        COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
        COMMAND "${program}" opt ${flags} "${shader}" ${destination}
        DEPENDS "${shader}" ${inputs}
        COMMENT "Optimizing ${name}"
        VERBATIM)
    endforeach()
    add_custom_target(${target} ALL DEPENDS ${outputs})
  endif()
  if(DEFINED arg_OUTPUT_VARIABLE)
    set(${arg_OUTPUT_VARIABLE} "${outputs}" PARENT_SCOPE)
  endif()
endfunction()

function(spur_pipeline target)
  cmake_parse_arguments(PARSE_ARGV 1 arg ""
    "HEADER;HEADER_PREFIX;OUTPUT_DIRECTORY;OUTPUT_VARIABLE;VARIANTS" "FLAGS;SPECIALIZE;DEPENDS")
  if(DEFINED arg_VARIANTS)
    message(FATAL_ERROR "spur_pipeline(${target}) takes no VARIANTS; call it for each")
  endif()
  _spur_prepare(spur_pipeline)
  if(DEFINED arg_HEADER)
    _spur_embed(pipeline)
  else()
    foreach(shader IN LISTS shaders)
      _spur_name_in_folder(name "${shader}")
      cmake_path(SET output NORMALIZE "${arg_OUTPUT_DIRECTORY}/${name}")
      _spur_claim(spur_pipeline)
    endforeach()
    add_custom_command(OUTPUT ${outputs}
      COMMAND "${program}" pipeline ${flags} ${shaders} --out-dir "${arg_OUTPUT_DIRECTORY}"
      DEPENDS ${shaders} ${inputs}
      COMMENT "Optimizing the pipeline ${target}"
      VERBATIM)
    add_custom_target(${target} ALL DEPENDS ${outputs})
  endif()
  if(DEFINED arg_OUTPUT_VARIABLE)
    set(${arg_OUTPUT_VARIABLE} "${outputs}" PARENT_SCOPE)
  endif()
endfunction()
