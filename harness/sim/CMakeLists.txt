file(GLOB card_sources CONFIGURE_DEPENDS *.c ptx/*.c exec/*.c check/*.c card/*.c)
add_library(workbook_sim STATIC ${card_sources})
workbook_harness_target(workbook_sim)
target_link_libraries(workbook_sim PUBLIC PkgConfig::DW)
target_include_directories(workbook_sim SYSTEM PUBLIC ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
# PTX says where a multiply and an add are fused; the host's compiler must not fuse others.
target_compile_options(workbook_sim PRIVATE -ffp-contract=off)
