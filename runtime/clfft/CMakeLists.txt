# libclFFT.so.2. The target has another name, so that a project can also find the real clFFT.
add_library(fftsmith_clfft SHARED
  api_lifetime.cpp api_settings.cpp client_plan.cpp dump.cpp library.cpp recipe.cpp settings.cpp
  status.cpp)
add_library(fftsmith::clfft ALIAS fftsmith_clfft)
set_target_properties(fftsmith_clfft PROPERTIES OUTPUT_NAME clFFT VERSION 2.12.2 SOVERSION 2)
target_include_directories(fftsmith_clfft PUBLIC include)
target_link_libraries(fftsmith_clfft PUBLIC OpenCL::OpenCL PRIVATE fftsmith fftsmith_driver)
fftsmith_export_only(fftsmith_clfft exports.map)
set_target_properties(fftsmith_clfft PROPERTIES DEFINE_SYMBOL CLFFT_EXPORTS)
if(WIN32)
  # MinGW would call it libclFFT.dll, which no client asks for.
  set_target_properties(fftsmith_clfft PROPERTIES PREFIX "")
endif()
