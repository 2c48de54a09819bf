# Runs a linked shader, if tests/execution found what that needs.
if(TARGET run_compute)
  add_test(NAME execution.link
    COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/execute.sh
            $<TARGET_FILE:spur_cli> ${SPUR_GLSLANG} $<TARGET_FILE:run_compute>)
  set_tests_properties(execution.link PROPERTIES ENVIRONMENT VK_DRIVER_FILES=${SPUR_VULKAN_DRIVER})
endif()
