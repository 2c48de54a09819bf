# spur_add_guided_core(<object> <other target> <source>...)
#
# Compiles the sources twice: to count what runs on typical shaders, and then guided by those
# counts and across files. The result is one ordinary object, so whoever links the library needs no
# particular compiler. <other target> has the objects of the rest of the library.
function(spur_add_guided_core object others)
  set(training ${PROJECT_SOURCE_DIR}/tools/training)
  set(folders ${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles)

  # Counts are matched to functions by file name and number. ccache may spell the name differently
  # each time, and the default number depends on the object's folder.
  set(CMAKE_CXX_COMPILER_LAUNCHER "")
  set(both_times -flto --param=profile-func-internal-id=1)
  # What is inlined before the counting gets counts of its own at each call, and is laid out by
  # them. The limit is divided by the callee's calls, and each assertion is one.
  list(APPEND both_times --param=early-inlining-insns=400)

  add_library(spur_counting OBJECT ${ARGN})
  spur_compile_as_library(spur_counting)
  spur_unify_folders(spur_counting ${ARGN})
  # Counters are placed before these options apply, and the trainer need not be fast.
  target_compile_options(spur_counting PRIVATE ${both_times} -fprofile-generate
    --param=inline-unit-growth=0 --param=large-unit-insns=0 -fno-ipa-cp-clone -fno-tree-vectorize
    -fno-peel-loops -fno-unswitch-loops -fno-tree-pre -fno-gcse -fno-schedule-insns2)
  target_link_libraries(spur_trainer PRIVATE spur_counting ${others})
  target_link_options(spur_trainer PRIVATE -flto=auto -fprofile-generate)

  # Every object depends on this header, and so is compiled again when the counts change.
  set(stamp ${CMAKE_CURRENT_BINARY_DIR}/trained.hpp)
  file(GLOB modules CONFIGURE_DEPENDS ${training}/modules/*.spvasm)
  add_custom_command(OUTPUT ${stamp}
    COMMAND ${CMAKE_COMMAND} -DTRAINER=$<TARGET_FILE:spur_trainer> -DMODULES=${training}/modules
            -DFROM=${folders}/spur_counting.dir -DTO=${folders}/spur_guided.dir
            -P ${training}/collect_profile.cmake
    COMMAND ${CMAKE_COMMAND} -E touch ${stamp}
    DEPENDS spur_trainer ${modules}
    COMMENT "Training on typical shaders"
    VERBATIM)

  add_library(spur_guided OBJECT ${ARGN} ${stamp})
  spur_compile_as_library(spur_guided)
  spur_unify_folders(spur_guided ${ARGN})
  target_precompile_headers(spur_guided PRIVATE ${stamp})
  # The passes are many small calls, and gain a twentieth from about twice the usual inlining.
  # Their loops are short, so copies of those only crowd the cache and the branch predictor.
  target_compile_options(spur_guided PRIVATE
    ${both_times} -fprofile-use -fprofile-partial-training -Wno-missing-profile
    --param=max-inline-insns-auto=70 --param=max-inline-insns-single=300
    --param=inline-unit-growth=80
    -fno-unroll-loops -fno-peel-loops -fno-split-loops -fno-unswitch-loops -fno-tracer
    -fno-split-paths -fno-ipa-cp-clone -fvect-cost-model=very-cheap -falign-jumps=1 -falign-loops=1)

  # Dividing the work into partitions can crash g++ 12. The profile is flat, so more of it than the
  # usual 99% counts as hot.
  add_custom_command(OUTPUT ${object}
    COMMAND ${CMAKE_CXX_COMPILER} -r -nostdlib -flto -flto-partition=none -flinker-output=nolto-rel
            --param=hot-bb-count-ws-permille=999
            "$<FILTER:$<TARGET_OBJECTS:spur_guided>,EXCLUDE,[.]gch$>" -o ${object}
    DEPENDS spur_guided $<TARGET_OBJECTS:spur_guided>
    COMMENT "Optimizing the core across files"
    COMMAND_EXPAND_LISTS VERBATIM)
endfunction()
