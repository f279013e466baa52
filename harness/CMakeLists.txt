# Dependencies point one way: cli -> class -> grade -> report, and grade -> sim.

if(WORKBOOK_SIMULATOR)
    add_subdirectory(sim)
endif()

file(GLOB report_sources CONFIGURE_DEPENDS report/*.c)
add_library(workbook_report STATIC ${report_sources})
workbook_harness_target(workbook_report)

file(GLOB grade_sources CONFIGURE_DEPENDS grade/*.c)
add_library(workbook_grade STATIC ${grade_sources})
workbook_harness_target(workbook_grade)
target_link_libraries(workbook_grade PUBLIC workbook_report PkgConfig::CMOCKA ${CMAKE_DL_LIBS}
                                            $<TARGET_NAME_IF_EXISTS:workbook_sim>)

file(GLOB class_sources CONFIGURE_DEPENDS class/*.c)
if(class_sources)
    add_library(workbook_class STATIC ${class_sources})
    workbook_harness_target(workbook_class)
    target_link_libraries(workbook_class PUBLIC workbook_grade PkgConfig::ARCHIVE)
endif()
