/* A client of clFFT in plain C. The real library would refuse its length. */

#define CL_TARGET_OPENCL_VERSION 120
#include <clFFT.h>

int main(void) {
  const size_t length = 17;
  clfftSetupData setup;
  clfftPlanHandle plan;
  cl_context context = clCreateContextFromType(NULL, CL_DEVICE_TYPE_DEFAULT, NULL, NULL, NULL);
  return clfftInitSetupData(&setup) || clfftSetup(&setup) ||
         clfftCreateDefaultPlan(&plan, context, CLFFT_1D, &length) || clfftTeardown() ||
         clReleaseContext(context);
}
