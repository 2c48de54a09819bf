# The commands that SPIRV-Tools has too also answer to spirv-<name>. Their names are listed in
# `tools`, and their files in `programs`.
get_directory_property(tools DIRECTORY ../cli DEFINITION commands)
list(TRANSFORM tools REPLACE "(.+)_command" "spirv-\\1")
list(REMOVE_ITEM tools spirv-check spirv-decode spirv-run spirv-stats)

if(PROJECT_IS_TOP_LEVEL AND NOT WIN32)
  # Links keep the packages small.
  list(TRANSFORM tools PREPEND ${prefix}/bin/ OUTPUT_VARIABLE programs)
  file(MAKE_DIRECTORY ${prefix}/bin)
  file(CREATE_LINK ../../spur ${prefix}/bin/spur SYMBOLIC)
  foreach(program IN LISTS programs)
    file(CREATE_LINK spur ${program} SYMBOLIC)
  endforeach()
else()
  # A host needs targets, and on Windows links would need privileges.
  list(TRANSFORM tools REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE programs)
  foreach(tool IN LISTS tools)
    spur_add_program(${tool})
  endforeach()
endif()
