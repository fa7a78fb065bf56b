target_sources(fftsmith PRIVATE boundary.cpp options.cpp outline.cpp plan.cpp transform.cpp)
