add_library(fftsmith_clfft_client STATIC api.cpp client.cpp)
target_compile_options(fftsmith_clfft_client PRIVATE ${unoptimised})
target_compile_definitions(fftsmith_clfft_client PRIVATE
  DROP_IN_LIBRARY="$<TARGET_FILE:fftsmith_clfft>")
# It loads the drop-in by its path: linked, its symbols would replace those inside the real clFFT.
add_dependencies(fftsmith_clfft_client fftsmith_clfft)
target_include_directories(fftsmith_clfft_client PUBLIC ${PROJECT_SOURCE_DIR}/runtime/clfft/include)
target_link_libraries(fftsmith_clfft_client PUBLIC
  fftsmith_catch fftsmith_tools_common fftsmith_verify ${CMAKE_DL_LIBS})

fftsmith_add_test(clfft_tests
  SOURCES callback_test.cpp settings_test.cpp transform_test.cpp
  LIBRARIES fftsmith_clfft_client fftsmith_clfft)
add_test(NAME clfft.two-devices COMMAND clfft_tests "[devices]")
set_tests_properties(clfft.two-devices PROPERTIES
  ENVIRONMENT "POCL_DEVICES=pthread pthread;FFTSMITH_TEST_DEVICE=cpu")

# Oclgrind's reports don't change the exit status, so words catch them.
find_program(FFTSMITH_OCLGRIND oclgrind)
if(FFTSMITH_OCLGRIND)
  add_test(NAME "Oclgrind: a clFFT callback's barrier"
    COMMAND ${FFTSMITH_OCLGRIND} --data-races --max-errors 5
            --build-options "-cl-opt-disable -Dalways_inline=noinline"
            $<TARGET_FILE:clfft_tests> "[barrier]")
  set_tests_properties("Oclgrind: a clFFT callback's barrier" PROPERTIES
    ENVIRONMENT FFTSMITH_TEST_DEVICE=oclgrind
    FAIL_REGULAR_EXPRESSION "Kernel:|Invalid|data race|divergence|FATAL")
endif()

add_executable(clfft_last_source_client last_source_client.c)
target_link_libraries(clfft_last_source_client PRIVATE fftsmith_clfft)
add_test(NAME clfft.last-source COMMAND clfft_last_source_client)

# The rest needs the real clFFT and programs built for it.
option(FFTSMITH_REQUIRE_CLFFT_CLIENTS "Fail if clFFT or a client that tests use is missing" OFF)
if(FFTSMITH_REQUIRE_CLFFT_CLIENTS)
  set(need REQUIRED)
endif()
find_library(FFTSMITH_REAL_CLFFT clFFT ${need})
find_path(FFTSMITH_REAL_CLFFT_HEADERS clFFT.h ${need})
find_path(FFTSMITH_GPYFFT gpyfft/test PATHS /usr/lib/python3/dist-packages ${need})
find_program(FFTSMITH_CLFFT_CLIENT clFFT-client ${need})
find_program(FFTSMITH_UFO_LAUNCH ufo-launch ${need})

if(FFTSMITH_REAL_CLFFT AND FFTSMITH_REAL_CLFFT_HEADERS)
  fftsmith_add_test(clfft_differential_tests
    SOURCES differential_layouts_test.cpp differential_setters_test.cpp
    LIBRARIES fftsmith_clfft_client)
  target_compile_definitions(clfft_differential_tests PRIVATE
    REAL_CLFFT_LIBRARY="${FFTSMITH_REAL_CLFFT}")

  function(add_header_facts name folder)
    add_executable(${name} header_facts.cpp)
    target_include_directories(${name} PRIVATE ${folder} ${PROJECT_SOURCE_DIR})
    target_link_libraries(${name} PRIVATE fftsmith_opencl_hpp)
    target_compile_definitions(${name} PRIVATE CL_TARGET_OPENCL_VERSION=120)
  endfunction()
  add_header_facts(our_header_facts ${PROJECT_SOURCE_DIR}/runtime/clfft/include)
  add_header_facts(real_header_facts ${FFTSMITH_REAL_CLFFT_HEADERS})
  add_test(NAME clfft.header COMMAND sh -ec
    "./our_header_facts > ours.txt; ./real_header_facts > real.txt; diff ours.txt real.txt")
endif()

# These run on the installed library.
function(add_client_test client found)
  add_test(NAME clfft.${client} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/clients.sh ${client}
    ${FFTSMITH_TEST_PREFIX}/${FFTSMITH_CLFFT_ROOT}/lib /usr/bin/python3)
  set_tests_properties(clfft.${client} PROPERTIES FIXTURES_REQUIRED installed)
  if(NOT found)
    set_tests_properties(clfft.${client} PROPERTIES DISABLED ON)
  endif()
endfunction()
add_client_test(gpyfft ${FFTSMITH_GPYFFT})
add_client_test(clfft-client ${FFTSMITH_CLFFT_CLIENT})
add_client_test(ufo ${FFTSMITH_UFO_LAUNCH})
