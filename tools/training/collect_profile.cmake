# Runs TRAINER on MODULES, and moves the counts from the object folder FROM to the folder TO, where
# the compiler looks for them.
file(GLOB_RECURSE stale ${FROM}/*.gcda ${TO}/*.gcda)
if(stale)
  file(REMOVE ${stale})
endif()
file(GLOB modules ${MODULES}/*.spvasm)
execute_process(COMMAND ${TRAINER} ${modules} COMMAND_ERROR_IS_FATAL ANY)
file(COPY ${FROM}/ DESTINATION ${TO} FILES_MATCHING PATTERN *.gcda)
