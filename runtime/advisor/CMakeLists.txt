target_sources(fftsmith PRIVATE candidates.cpp estimator.cpp race.cpp recommend.cpp timed.cpp)
