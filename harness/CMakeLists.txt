if(WORKBOOK_SIMULATOR)
    add_subdirectory(sim)
endif()
