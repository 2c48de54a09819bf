# Runs shaders before and after optimization on lavapipe, Mesa's Vulkan driver for the CPU.
set(prefix ${PROJECT_SOURCE_DIR}/.deps/lavapipe)
find_file(SPUR_VULKAN_DRIVER lvp_icd.${CMAKE_SYSTEM_PROCESSOR}.json
  HINTS ${prefix}/share/vulkan/icd.d NO_DEFAULT_PATH
  DOC "The manifest of lavapipe from Mesa 26.2 or newer")
find_path(SPUR_VULKAN_HEADERS vulkan/vulkan.h HINTS ${prefix}/include)
find_library(SPUR_VULKAN_LOADER vulkan HINTS ${prefix}/lib)
find_program(SPUR_GLSLANG glslang HINTS ${PROJECT_SOURCE_DIR}/.deps/conda/bin)
if(NOT (SPUR_VULKAN_DRIVER AND SPUR_VULKAN_HEADERS AND SPUR_VULKAN_LOADER AND SPUR_GLSLANG))
  message(WARNING "The execution tests are left out: they need lavapipe, Vulkan and glslang, "
                  "which `make test` installs if micromamba is on the PATH.")
  return()
endif()

add_library(runner_device STATIC runner/device.cpp)
target_include_directories(runner_device SYSTEM PUBLIC ${SPUR_VULKAN_HEADERS})
target_link_libraries(runner_device PUBLIC ${SPUR_VULKAN_LOADER})
# The driver brings a newer C++ runtime of its own, and is not ours to sanitize.
target_compile_options(runner_device PUBLIC -fno-sanitize=all)
target_link_options(runner_device PUBLIC -fno-sanitize=all -static-libstdc++ -static-libgcc)

add_executable(run_compute runner/kernel.cpp runner/main.cpp)
add_executable(run_scene runner/scene.cpp runner/scene_main.cpp)
add_executable(run_draw runner/draw_main.cpp)
foreach(runner run_compute run_scene run_draw)
  target_link_libraries(${runner} PRIVATE runner_device)
endforeach()

# Each further argument is one sequence of optimizer flags, as in "--ccp --merge-blocks".
function(spur_execution_test name)
  list(TRANSFORM ARGN PREPEND --flags=)
  add_test(NAME execution.${name}
    COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/compare.py
            --build ${PROJECT_BINARY_DIR} --glslang ${SPUR_GLSLANG} --driver ${SPUR_VULKAN_DRIVER}
            ${ARGN})
endfunction()

spur_execution_test(recipes "-O" "-Os" "--legalize-hlsl")
spur_execution_test(engines
  "--merge-return --scalar-replacement --ssa-rewrite --ccp --eliminate-dead-branches --vector-dce"
  "--inline-entry-points-exhaustive --ssa-rewrite --if-conversion --code-sink --merge-blocks")

add_test(NAME debug_info
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/debug_info.py
          --build ${PROJECT_BINARY_DIR} --glslang ${SPUR_GLSLANG})

foreach(script calls idioms layouts loops instrumentation interfaces pipelines)
  add_test(NAME execution.${script}
    COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${script}.py
            --build ${PROJECT_BINARY_DIR} --glslang ${SPUR_GLSLANG} --driver ${SPUR_VULKAN_DRIVER})
endforeach()

# A whole search for a difference takes too long in a checked build.
add_test(NAME execution.interpreter
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/interpreter.py
          --build ${PROJECT_BINARY_DIR} --glslang ${SPUR_GLSLANG} --driver ${SPUR_VULKAN_DRIVER}
          --sequences=$<IF:$<BOOL:${SPUR_CHECKED}>,0,1>)

# The scripts hold values worked out from the specifications.
cmake_path(GET SPUR_GLSLANG PARENT_PATH glslang_folder)
file(GLOB scripts CONFIGURE_DEPENDS amber/*.amber)
foreach(script IN LISTS scripts)
  cmake_path(GET script STEM name)
  add_test(NAME amber.${name} COMMAND spur_cli run ${script})
  set_tests_properties(amber.${name} PROPERTIES
    ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${glslang_folder})
endforeach()
