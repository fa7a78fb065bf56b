# The benchmark is a program of its own, so that nothing else depends on its peers.
set(FFTSMITH_BENCH_PEERS "cufft;mkl;vkfft;clfft" CACHE STRING
    "The benchmark's peers beside FFTW; each is built in if it is found")

set(fftw_libraries)
foreach(name fftw3f_threads fftw3_threads fftw3f fftw3)
  find_library(FFTSMITH_${name}_LIBRARY ${name})
  if(NOT FFTSMITH_${name}_LIBRARY)
    message(STATUS "No benchmark: its peer on a CPU is FFTW, and lib${name} is missing")
    return()
  endif()
  list(APPEND fftw_libraries ${FFTSMITH_${name}_LIBRARY})
endforeach()
find_path(FFTSMITH_FFTW_INCLUDE_DIR fftw3.h REQUIRED)

# The only parts that may use the oracle.
add_library(fftsmith_bench_reference OBJECT expected.cpp reference.cpp waits.cpp)
target_link_libraries(fftsmith_bench_reference PRIVATE fftsmith_verify nlohmann_json::nlohmann_json)

add_library(fftsmith_bench_core STATIC
  advice.cpp host.cpp json.cpp measure.cpp results.cpp run.cpp signal.cpp suites.cpp table.cpp
  libraries/fftsmith.cpp libraries/fftw.cpp libraries/libraries.cpp)
target_include_directories(fftsmith_bench_core SYSTEM PRIVATE ${FFTSMITH_FFTW_INCLUDE_DIR})
target_link_libraries(fftsmith_bench_core
  PUBLIC fftsmith_tools_common
  PRIVATE fftsmith_bench_reference nlohmann_json::nlohmann_json ${fftw_libraries})
target_compile_definitions(fftsmith_bench_core PRIVATE CL_TARGET_OPENCL_VERSION=120)

function(fftsmith_add_peer name)
  cmake_parse_arguments(PARSE_ARGV 1 peer "" "" "INCLUDE;LIBRARIES")
  message(STATUS "Benchmark peer: ${name}")
  string(TOUPPER ${name} upper)
  target_sources(fftsmith_bench_core PRIVATE libraries/${name}.cpp)
  target_compile_definitions(fftsmith_bench_core PRIVATE FFTSMITH_BENCH_${upper})
  target_include_directories(fftsmith_bench_core SYSTEM PRIVATE ${peer_INCLUDE})
  target_link_libraries(fftsmith_bench_core PRIVATE ${peer_LIBRARIES})
endfunction()

if(cufft IN_LIST FFTSMITH_BENCH_PEERS)
  find_package(CUDAToolkit 12.8 QUIET)
  if(TARGET CUDA::cufft AND TARGET CUDA::cudart_static AND TARGET CUDA::nvrtc)
    fftsmith_add_peer(cufft LIBRARIES CUDA::cufft CUDA::cudart_static CUDA::nvrtc)
    target_sources(fftsmith_bench_core PRIVATE libraries/cuda.cpp libraries/cuda_spectra.cpp)
  endif()
endif()

if(mkl IN_LIST FFTSMITH_BENCH_PEERS)
  set(MKL_THREADING intel_thread)
  find_package(MKL 2026.2 CONFIG QUIET)
  if(TARGET MKL::MKL)
    # MKL exports FFTW's names too, so it has to follow FFTW in the order of linking.
    fftsmith_add_peer(mkl LIBRARIES MKL::MKL)
  endif()
endif()

if(vkfft IN_LIST FFTSMITH_BENCH_PEERS)
  find_path(FFTSMITH_VKFFT_INCLUDE_DIR vkFFT.h PATH_SUFFIXES vkFFT DOC "The folder of vkFFT.h")
  if(FFTSMITH_VKFFT_INCLUDE_DIR)
    fftsmith_add_peer(vkfft INCLUDE ${FFTSMITH_VKFFT_INCLUDE_DIR})
    # The header takes minutes to optimise, and its time goes to the driver's compiler anyway.
    set_source_files_properties(libraries/vkfft.cpp PROPERTIES
      COMPILE_OPTIONS "${unoptimised}" SKIP_PRECOMPILE_HEADERS ON)
  endif()
endif()

if(clfft IN_LIST FFTSMITH_BENCH_PEERS)
  find_path(FFTSMITH_PEER_CLFFT_INCLUDE_DIR clFFT.h)
  find_library(FFTSMITH_PEER_CLFFT_LIBRARY clFFT)
  if(FFTSMITH_PEER_CLFFT_INCLUDE_DIR AND FFTSMITH_PEER_CLFFT_LIBRARY)
    fftsmith_add_peer(clfft
      INCLUDE ${FFTSMITH_PEER_CLFFT_INCLUDE_DIR} LIBRARIES ${FFTSMITH_PEER_CLFFT_LIBRARY})
  endif()
endif()

add_executable(fftsmith_bench main.cpp)
target_link_libraries(fftsmith_bench PRIVATE fftsmith_bench_core)
set_target_properties(fftsmith_bench PROPERTIES
  OUTPUT_NAME fftsmith-bench
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin
  INSTALL_RPATH_USE_LINK_PATH ON)
