find_library(FFTSMITH_fftw3l_LIBRARY fftw3l REQUIRED)
find_path(FFTSMITH_FFTW_INCLUDE_DIR fftw3.h REQUIRED)
fftsmith_add_test(reference_test
  SOURCES reference_test.cpp
  LIBRARIES fftsmith_verify ${FFTSMITH_fftw3l_LIBRARY})
target_include_directories(reference_test SYSTEM PRIVATE ${FFTSMITH_FFTW_INCLUDE_DIR})

fftsmith_add_test(runtime_test
  SOURCES axes_test.cpp batch_test.cpp callback_test.cpp complex_test.cpp concurrency_test.cpp
          errors_test.cpp quick_test.cpp spectra_test.cpp
          features_test.cpp fixture.cpp limits_test.cpp real_test.cpp scratch_test.cpp spy.cpp
          self_test_test.cpp sharing_test.cpp state_test.cpp trial_test.cpp tuner_test.cpp wide_test.cpp
  LIBRARIES fftsmith_verify nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})

# Few machines have a decimal-comma locale installed. localedef's status is 1 here, because this
# one defines numbers alone.
execute_process(
  COMMAND localedef --quiet --force --charmap locale/charmap --inputfile locale/comma
          ${CMAKE_CURRENT_BINARY_DIR}/comma
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(runtime_test PRIVATE FFTSMITH_LOCALE_FOLDER="${CMAKE_CURRENT_BINARY_DIR}")

add_test(NAME "Two devices in one context" COMMAND runtime_test "[devices]")
set_tests_properties("Two devices in one context" PROPERTIES
  ENVIRONMENT "POCL_DEVICES=pthread pthread")

add_executable(other_client other_client.cpp)
target_link_libraries(other_client PRIVATE fftsmith OpenCL::OpenCL)
add_test(NAME "A client with other OpenCL settings works and exits cleanly" COMMAND other_client)

add_executable(leaving_client leaving_client.cpp)
target_link_libraries(leaving_client PRIVATE fftsmith_tools_common ${CMAKE_DL_LIBS})
foreach(way destroy return exit idle)
  add_test(NAME "An adaptive plan's client ends cleanly: ${way}" COMMAND leaving_client ${way})
endforeach()

# Those that the general kernel takes, with nothing more to compile.
set(general_features plain,types,padding,convolution,mixed,shifts,modes,windows,power,spectral,stft)
foreach(profile gpu cpu tiny-gpu tiny-cpu)
  add_test(NAME "Random quick problems as for ${profile}"
    COMMAND fftsmith_command check --effort quick --profile ${profile} --random 60 --max-length 3000
            --max-elements 10000 --seed 3 --features ${general_features})
endforeach()

foreach(schedule cooperative lanes)
  add_test(NAME "Random problems in shared launches: ${schedule}"
    COMMAND fftsmith_command check --profile tiny-shared --schedule ${schedule} --max-group-size 1
            --random 10 --max-length 300 --max-elements 8000 --seed 3 --features plain,padding,convolution)
endforeach()

foreach(topic check limits)
  add_test(NAME command_${topic} COMMAND ${FFTSMITH_PYTHON} -B -m unittest test_${topic}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(command_${topic} PROPERTIES
    ENVIRONMENT FFTSMITH=$<TARGET_FILE:fftsmith_command>)
endforeach()

find_program(FFTSMITH_OCLGRIND oclgrind)
if(FFTSMITH_OCLGRIND)
  # Oclgrind 21.10 misruns the 2- and 4-bit integers that LLVM's optimiser makes, and lacks an
  # intrinsic that inlining leaves. Its reports don't change the exit status, so words catch them.
  function(add_simulated_test name)
    add_test(NAME "Oclgrind: ${name}"
      COMMAND ${FFTSMITH_OCLGRIND} --data-races --check-api --max-errors 5
              --build-options "-cl-opt-disable -Dalways_inline=noinline" ${ARGN})
    set_tests_properties("Oclgrind: ${name}" PROPERTIES
      FAIL_REGULAR_EXPRESSION "Kernel:|Invalid|data race|runtime error|FATAL")
  endfunction()

  set(check $<TARGET_FILE:fftsmith_command> check --device oclgrind --guard 0)
  if(TARGET nonlinear)
    add_simulated_test("device functions in the example's kernel" $<TARGET_FILE:nonlinear>)
  endif()
  foreach(profile gpu cpu tiny-gpu tiny-cpu)
    add_simulated_test("random problems as for ${profile}"
      ${check} --profile ${profile} --random 40 --max-length 200 --max-elements 600
      --features ${general_features},conversion,callbacks)
  endforeach()
  foreach(profile tiny-gpu tiny-cpu)
    add_simulated_test("quick problems as for ${profile}"
      ${check} --effort quick --profile ${profile} --random 20 --max-length 100 --max-elements 200)
  endforeach()
  # --uninitialized takes one problem at a time, since it confuses a buffer with one that was freed.
  # It crashes on vectors that are joined from others, so the lanes schedule must do without.
  foreach(problem
      "60 --batch 37 --forward" "97 --real --forward" "167 --forward" "12x10 --dct 2 --forward" "24x9 --real --in-place --inverse"
      "150 --forward --in-place --max-scratch 0" "40 --filter 9 --real --input-type int16")
    separate_arguments(flags UNIX_COMMAND "${problem}")
    add_simulated_test("nothing uninitialised in ${problem}"
      --uninitialized ${check} --profile tiny-gpu ${flags})
  endforeach()
  add_simulated_test("an axis at a time, in rounds"
    ${check} --profile gpu --max-local 4096 --max-group-size 32 23x20 5x6x7 --dct 2 --in-place --batch 33)
  foreach(profile tiny-gpu tiny-cpu)
    add_simulated_test("no scratch as for ${profile}"
      ${check} --profile ${profile} 144 150 --forward --in-place --max-scratch 0)
  endforeach()
endif()
