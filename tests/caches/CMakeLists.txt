# The library does not export the disk cache, so that is compiled in.
fftsmith_add_test(cache_test
  SOURCES disk_cache_test.cpp program_cache_test.cpp
          ${PROJECT_SOURCE_DIR}/runtime/caches/disk_cache.cpp
  LIBRARIES fftsmith_tools_common ${CMAKE_DL_LIBS})
add_test(NAME "Cache: two devices in one context" COMMAND cache_test "[devices]")
set_tests_properties("Cache: two devices in one context" PROPERTIES
  ENVIRONMENT "POCL_DEVICES=pthread pthread")
add_test(NAME "Cache: binaries without pocl's own cache" COMMAND cache_test "[uncached]")
set_tests_properties("Cache: binaries without pocl's own cache" PROPERTIES
  ENVIRONMENT "POCL_KERNEL_CACHE=0;FFTSMITH_TEST_DEVICE=portable")

# Unlike pocl, Oclgrind has binaries at hand. It also compiles quickly.
find_program(FFTSMITH_OCLGRIND oclgrind)
if(FFTSMITH_OCLGRIND)
  add_test(NAME "Oclgrind: binaries in memory"
    COMMAND ${FFTSMITH_OCLGRIND} --build-options "-cl-opt-disable -Dalways_inline=noinline"
            $<TARGET_FILE:cache_test> "[binaries]")
  set_tests_properties("Oclgrind: binaries in memory" PROPERTIES
    ENVIRONMENT FFTSMITH_TEST_DEVICE=oclgrind)
endif()
