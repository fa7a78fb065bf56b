// Prints the values, sizes and types of whichever clFFT.h it is compiled with.

#include <clAmdFft.h>

#include <cstddef>
#include <iostream>
#include <type_traits>
#include <typeinfo>

#include "tests/clfft/api.hpp"

namespace {

void show(const char* names, auto... values) {
  std::cout << names << ':';
  ((std::cout << ' ' << static_cast<long>(values) << '/' << sizeof values << '/'
              << typeid(values).name()),
   ...);
  std::cout << '\n';
}

}  // namespace

#define SHOW(...) show(#__VA_ARGS__, __VA_ARGS__)
#define SHOW_TYPE(function) \
  std::cout << #function << typeid(decltype(clfft##function)).name() << '\n';

int main() {
  SHOW(clfftVersionMajor, clfftVersionMinor, clfftVersionPatch, CLFFT_DUMP_PROGRAMS);
  SHOW(CLFFT_SUCCESS, CLFFT_DEVICE_NOT_FOUND, CLFFT_INVALID_GLOBAL_WORK_SIZE, CLFFT_BUGCHECK,
       CLFFT_NOTIMPLEMENTED, CLFFT_TRANSPOSED_NOTIMPLEMENTED, CLFFT_FILE_NOT_FOUND,
       CLFFT_FILE_CREATE_FAILURE, CLFFT_VERSION_MISMATCH, CLFFT_INVALID_PLAN,
       CLFFT_DEVICE_NO_DOUBLE, CLFFT_DEVICE_MISMATCH, CLFFT_ENDSTATUS);
  SHOW(CLFFT_1D, CLFFT_2D, CLFFT_3D, ENDDIMENSION);
  SHOW(CLFFT_COMPLEX_INTERLEAVED, CLFFT_COMPLEX_PLANAR, CLFFT_HERMITIAN_INTERLEAVED,
       CLFFT_HERMITIAN_PLANAR, CLFFT_REAL, ENDLAYOUT);
  SHOW(CLFFT_SINGLE, CLFFT_DOUBLE, CLFFT_SINGLE_FAST, CLFFT_DOUBLE_FAST, ENDPRECISION);
  SHOW(CLFFT_FORWARD, CLFFT_MINUS, CLFFT_BACKWARD, CLFFT_PLUS, ENDDIRECTION);
  SHOW(CLFFT_INPLACE, CLFFT_OUTOFPLACE, ENDPLACE);
  SHOW(CLFFT_NOTRANSPOSE, CLFFT_TRANSPOSED, ENDTRANSPOSED, PRECALLBACK, POSTCALLBACK);

  clAmdFftSetupData data{9, 9, 9, 9};
  SHOW(clAmdFftInitSetupData(&data));
  SHOW(data.major, data.minor, data.patch, data.debugFlags, clAmdFftPlanHandle{});
  SHOW(sizeof data, offsetof(clfftSetupData, patch), offsetof(clfftSetupData, debugFlags));
  SHOW(clAmdFftVersionMajor, clAmdFftVersionMinor, clAmdFftVersionPatch);
  CLFFT_FUNCTIONS(SHOW_TYPE)
}
