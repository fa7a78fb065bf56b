# NVIDIA's two libraries, simulated on any OpenCL 2 device that shares the host's memory.
foreach(name cuda nvidia-opencl)
  add_library(simulated_${name} SHARED simulator/${name}.cpp)
  target_include_directories(simulated_${name} PRIVATE
    $<TARGET_PROPERTY:fftsmith_cuda_api,INTERFACE_INCLUDE_DIRECTORIES>)
  target_compile_definitions(simulated_${name} PRIVATE CL_TARGET_OPENCL_VERSION=300)
  target_compile_options(simulated_${name} PRIVATE ${unoptimised})
  target_link_libraries(simulated_${name} PRIVATE OpenCL::OpenCL)
  set_target_properties(simulated_${name} PROPERTIES
    OUTPUT_NAME ${name} SOVERSION 1 CXX_VISIBILITY_PRESET default
    LIBRARY_OUTPUT_DIRECTORY $<1:${FFTSMITH_CUDA_SIMULATOR}>)
endforeach()

add_executable(cuda_test cuda_test.cpp ptx_test.cpp ${PROJECT_SOURCE_DIR}/runtime/driver/cuda/ptx.cpp)
target_link_libraries(cuda_test PRIVATE fftsmith_catch fftsmith_verify)
target_compile_options(cuda_test PRIVATE ${unoptimised})

add_test(NAME "PTX for CUDA" COMMAND cuda_test "[ptx]")
add_test(NAME "CUDA, simulated" COMMAND cuda_test "[cuda]~[card]")
set_tests_properties("CUDA, simulated" PROPERTIES
  ENVIRONMENT LD_LIBRARY_PATH=${FFTSMITH_CUDA_SIMULATOR})
# Without a card, it checks the error that says so, and prints that as the reason to skip.
add_test(NAME "CUDA, on a card" COMMAND cuda_test "[cuda]" --abort)
set_tests_properties("CUDA, on a card" PROPERTIES SKIP_REGULAR_EXPRESSION "There is no CUDA card")
