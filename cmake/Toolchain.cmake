# Compiler settings for every target of the project.

if(PROJECT_IS_TOP_LEVEL)
  find_program(SPUR_CCACHE ccache)
  if(SPUR_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    set(CMAKE_CXX_COMPILER_LAUNCHER ${SPUR_CCACHE})
  endif()
endif()

# Constant folding must give the same bits on every host, so a*b+c is never fused.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -ffp-contract=off)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # It takes the unused inline storage of every Vec for a read of uninitialized memory.
  add_compile_options(-Wno-maybe-uninitialized)
endif()
if(SPUR_WERROR)
  add_compile_options(-Werror)
endif()
if(SPUR_CHECKED)
  add_compile_definitions(SPUR_CHECKED)
endif()
