/* A client of clFFT in plain C, which exits with a baked plan alive. The real library would refuse
 * its length. */

#define CL_TARGET_OPENCL_VERSION 120
#include <clFFT.h>

int main(void) {
  const size_t length = 17;
  clfftSetupData setup;
  clfftPlanHandle plan;
  cl_device_id device = NULL;
  cl_context context = clCreateContextFromType(NULL, CL_DEVICE_TYPE_DEFAULT, NULL, NULL, NULL);
  clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof(cl_device_id), (void*)&device, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
  return clfftInitSetupData(&setup) || clfftSetup(&setup) ||
         clfftCreateDefaultPlan(&plan, context, CLFFT_1D, &length) ||
         clfftBakePlan(plan, 1, &queue, NULL, NULL) || clReleaseCommandQueue(queue) ||
         clReleaseContext(context);
}
