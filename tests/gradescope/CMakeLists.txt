# The autograder within Gradescope's limits.

if(WORKBOOK_SIMULATOR)
    workbook_script_tests(gradescope limits)
endif()
