set(environment
  SOURCE=${PROJECT_SOURCE_DIR} BUILD=${PROJECT_BINARY_DIR} PREFIX=${FFTSMITH_TEST_PREFIX}
  LIBDIR=${CMAKE_INSTALL_LIBDIR} CLFFT_ROOT=${FFTSMITH_CLFFT_ROOT}
  CC=${CMAKE_C_COMPILER} CXX=${CMAKE_CXX_COMPILER} CMAKE_GENERATOR=${CMAKE_GENERATOR})

# A check of check.sh, which is disabled where a program that it NEEDS is missing.
function(add_package_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" "NEEDS;PROPERTIES")
  add_test(NAME package.${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check.sh ${name})
  set_tests_properties(package.${name} PROPERTIES ENVIRONMENT "${environment}" ${test_PROPERTIES})
  foreach(program ${test_NEEDS})
    find_program(FFTSMITH_PROGRAM_${program} ${program})
    if(NOT FFTSMITH_PROGRAM_${program})
      set_tests_properties(package.${name} PROPERTIES DISABLED ON)
    endif()
  endforeach()
endfunction()

add_package_test(install PROPERTIES FIXTURES_SETUP installed)
add_package_test(symbols PROPERTIES FIXTURES_REQUIRED installed)
add_package_test(find_package PROPERTIES FIXTURES_REQUIRED installed)
add_package_test(released_examples PROPERTIES FIXTURES_REQUIRED installed)
add_package_test(pkg_config NEEDS pkg-config PROPERTIES FIXTURES_REQUIRED installed)
add_package_test(deb NEEDS dpkg-shlibdeps file)
if(EXISTS ${PROJECT_SOURCE_DIR}/.git)
  add_package_test(fetch_content NEEDS git)
endif()
