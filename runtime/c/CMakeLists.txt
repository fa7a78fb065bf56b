target_sources(fftsmith PRIVATE
  advisor.cpp boundary.cpp options.cpp outline.cpp plan.cpp transform.cpp tuning.cpp)
