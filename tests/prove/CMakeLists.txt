find_program(SPUR_Z3 z3)
if(SPUR_Z3)
  add_test(NAME prove.refuses_wrong_rules
    COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/prover_test.py)
endif()
