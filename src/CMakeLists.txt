set(generated ${PROJECT_BINARY_DIR}/generated)
set(tables ${generated}/grammar/enums.hpp ${generated}/grammar/tables.inc
           ${generated}/grammar/classes.inc)
file(GLOB generator ${PROJECT_SOURCE_DIR}/tools/grammar/*.py
     ${PROJECT_SOURCE_DIR}/tools/grammar/*.txt)
add_custom_command(OUTPUT ${tables}
  COMMAND Python3::Interpreter -B ${PROJECT_SOURCE_DIR}/tools/grammar/generate.py
          ${SPUR_GRAMMAR_DIR} ${generated}/grammar
  DEPENDS ${generator} ${SPUR_GRAMMAR_DIR}/spirv.core.grammar.json
  COMMENT "Generating the grammar tables"
  VERBATIM)
add_custom_target(spur_grammar DEPENDS ${tables})

function(spur_compile_as_library target)
  add_dependencies(${target} spur_grammar)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_precompile_headers(${target} PRIVATE ${SPUR_COMMON_HEADERS}
    <analysis/cfg.hpp> <binary/view.hpp> <ir/builder.hpp> <ir/side_table.hpp> <support/failure.hpp>)
  target_include_directories(${target}
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    PRIVATE ${CMAKE_CURRENT_SOURCE_DIR} ${generated})
  target_link_libraries(${target} PRIVATE $<BUILD_INTERFACE:spur_dependencies> Threads::Threads)
  # With its usual limit, g++ soon stops inlining even the cursors' accessors.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:--param=inline-unit-growth=300>)
endfunction()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
set_source_files_properties(support/version.cpp PROPERTIES
  COMPILE_DEFINITIONS SPUR_VERSION="${PROJECT_VERSION}")
set_source_files_properties(support/fmt.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)

# The core is what -O, the assembler and the disassembler run.
file(GLOB_RECURSE core_sources analysis/*.cpp binary/*.cpp edit/*.cpp fold/*.cpp grammar/*.cpp
     ir/*.cpp passes/control/*.cpp passes/memory/*.cpp passes/scalar/*.cpp semantics/*.cpp text/*.cpp
     validate/*.cpp)
file(GLOB drivers optimize/*.cpp passes/loops/exit_flags.cpp passes/loops/hoist.cpp
     passes/loops/loop_edits.cpp passes/loops/trip_copier.cpp passes/loops/unroll*.cpp
     passes/interface/interface_variables.cpp passes/module/dead_globals.cpp support/vec.cpp)
list(APPEND core_sources ${drivers})
if(SPUR_PGO)
  list(REMOVE_ITEM sources ${core_sources})
endif()
add_library(spur_objects ${SPUR_PART_KIND} ${sources})
spur_compile_as_library(spur_objects)
spur_unify_folders(spur_objects ${sources})
set(objects $<TARGET_OBJECTS:spur_objects>)

add_executable(spur_trainer EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/tools/training/train.cpp)
target_link_libraries(spur_trainer PRIVATE spur_dependencies Threads::Threads)
target_include_directories(spur_trainer PRIVATE ${PROJECT_SOURCE_DIR}/include .)
if(SPUR_PGO)
  include(${PROJECT_SOURCE_DIR}/cmake/GuidedCore.cmake)
  spur_add_guided_core(${CMAKE_CURRENT_BINARY_DIR}/core.o spur_objects ${core_sources})
  # First, so that the linker keeps its copies of inline functions, which lie near their callers.
  list(PREPEND objects ${CMAKE_CURRENT_BINARY_DIR}/core.o)
else()
  target_link_libraries(spur_trainer PRIVATE spur)
endif()

add_library(spur STATIC ${objects})
target_compile_features(spur PUBLIC cxx_std_20)
target_include_directories(spur PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(spur PRIVATE Threads::Threads)

# The static library is built either way, since the program uses more than the shared one exports.
if(BUILD_SHARED_LIBS)
  add_library(spur_shared SHARED ${objects})
  add_dependencies(spur_shared spur)
  add_library(spur::spur ALIAS spur_shared)
  target_compile_features(spur_shared PUBLIC cxx_std_20)
  target_include_directories(spur_shared PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_link_libraries(spur_shared PRIVATE Threads::Threads)
  # Before 1.0, each minor release may change the binary interface.
  set_target_properties(spur_shared PROPERTIES
    OUTPUT_NAME spur
    EXPORT_NAME spur
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  if(LINUX)
    target_link_options(spur_shared PRIVATE
                        LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  endif()
else()
  add_library(spur::spur ALIAS spur)
endif()

# For the program and the tests, which also see the headers under src/.
add_library(spur_internal INTERFACE)
target_include_directories(spur_internal INTERFACE ${CMAKE_CURRENT_SOURCE_DIR} ${generated})
target_link_libraries(spur_internal INTERFACE spur spur_dependencies)

add_executable(spur_list_rules EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/tools/prove/list_rules.cpp)
target_link_libraries(spur_list_rules PRIVATE spur_internal)

add_executable(spur_bench_specializer EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/bench/specializer.cpp)
target_link_libraries(spur_bench_specializer PRIVATE spur_internal)
