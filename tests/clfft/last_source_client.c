/* A client as if built against clFFT's last source, whose header only declares clfftInitSetupData.
 */

#define CL_TARGET_OPENCL_VERSION 120
#define clfftInitSetupData unused_inline_copy
#include <clFFT.h>
#undef clfftInitSetupData

clfftStatus clfftInitSetupData(clfftSetupData* data);

int main(void) {
  clfftSetupData setup = {9, 9, 9, 9};
  return clfftInitSetupData(&setup) || setup.major != 2 || setup.minor != 12 || setup.patch != 2 ||
         setup.debugFlags != 0 || clfftInitSetupData(NULL) != CLFFT_INVALID_HOST_PTR;
}
