# libFuzzer programs for the parsers of what users supply.
function(add_fuzzer name library)
  add_executable(fuzz_${name} ${name}.cpp)
  target_link_libraries(fuzz_${name} PRIVATE ${library})
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endfunction()

add_fuzzer(npy fftsmith_tools_files)
add_fuzzer(shape fftsmith_tools_common)
add_fuzzer(tuning fftsmith)
add_fuzzer(wav fftsmith_tools_files)
