#include "runtime/driver/cuda/ptx.hpp"

#include "fftsmith/error.hpp"
#include "tests/support/catch.hpp"

namespace fftsmith::driver::cuda {
namespace {

/// In the form of driver 580.
std::string compiled(const std::string& statements, const std::string& parameter = "") {
  return R"(//
// A comment may name %envreg31 and .anything
.version 9.0
.target sm_90, texmode_independent
.address_size 64
.entry step(
	.param .u64 .ptr .global .align 8 step_param_0,)" +
         parameter + R"(
	.param .u32 step_param_1
)
.reqntid 256, 1, 1
{
	.reg .b32 	%r<11>;
	.reg .b64 	%SP;
	.pragma "nounroll";
)" + statements +
         R"(
	ret;
}
.metadata_section {
.metadata 0 { "cl_kernel_attributes" }
} // end of .metadata_section
)" + '\0';
}

TEST_CASE("OpenCL's registers become CUDA's, and its metadata go", "[ptx]") {
  const Ptx ptx = for_cuda(compiled("mov.b32 %r1, %envreg0; mov.b32 %r2, %envreg3;\n"
                                    "mov.b32 %r10, %envreg6; mov.b32 %r4,%envreg7;\n"
                                    "mov.u32 %r5, %ctaid.x; ld.global.nc.f32 %r6, [%SP];"),
                           false);
  CHECK_THAT(ptx.text, ContainsSubstring("mov.b32 %r1, 0; mov.b32 %r2, 0;\n"
                                         "mov.b32 %r10, %nctaid.x; mov.b32 %r4,%nctaid.y;\n"
                                         "mov.u32 %r5, %ctaid.x; ld.global.nc.f32 %r6, [%SP];"));
  for (const char* gone : {"envreg", "metadata", "griddep"})
    CHECK_THAT(ptx.text, !ContainsSubstring(gone));
  CHECK(ptx.most_parameters == 2);
  CHECK(ptx.local_bytes == 0);
}

TEST_CASE("Local arrays get aligned places in the memory of the launch", "[ptx]") {
  const Ptx ptx = for_cuda(compiled(".shared .align 4 .u32 step_$_drawn;\n"
                                    ".shared .align 16 .b8 step_$_tile[131072];\n"
                                    ".shared .align 8 .f64 step_$_tile2[3];\n"
                                    "ld.shared.u32 %r1, [step_$_drawn]; mov.u64 %SP, step_$_tile;\n"
                                    "st.shared.u32 [step_$_tile2+8], %r1;"),
                           false);
  CHECK(ptx.local_bytes == 16 + 131072 + 24);
  for (const char* text :
       {".address_size 64\n.extern .shared .align 128 .b8 fftsmith_local_memory[];",
        "[fftsmith_local_memory+0]", "%SP, fftsmith_local_memory+16;",
        "[fftsmith_local_memory+131088+8]"})
    CHECK_THAT(ptx.text, ContainsSubstring(text));
  CHECK_THAT(ptx.text, !ContainsSubstring("step_$_"));
}

TEST_CASE("A kernel that overlaps its predecessor waits before all else", "[ptx]") {
  const Ptx ptx = for_cuda(compiled("ld.global.nc.v2.f32 {%r1, %r2}, [%SP];"), true);
  CHECK_THAT(ptx.text, ContainsSubstring("1, 1\n{\n\tgriddepcontrol.wait;"));
  CHECK(ptx.text.find("@never exit;") < ptx.text.find("ld.global"));
  CHECK(ptx.text.find("griddepcontrol.wait") == ptx.text.rfind("griddepcontrol.wait"));
}

TEST_CASE("PTX that we do not know is refused by name", "[ptx]") {
  const auto [text, word] = GENERATE(table<std::string, std::string>(
      {{compiled("mov.b32 %r1, %envreg9;"), "%envreg9"},
       {compiled("mov.b32 %r1, %envreg10;"), "%envreg10"},
       {compiled("mov.b32 %r1, %gridid;"), "%gridid"},
       {compiled("mov.b32 %rd1, 0;"), "%rd1"},
       {compiled(".texref image;"), ".texref"},
       {compiled(".reg.b128 wide;"), ".b128"},
       {compiled("", ".param .u64 .ptr .const .align 8 job,"), ".const"},
       {compiled("", ".param .u64 .ptr .shared .align 8 tile,"), ".shared"},
       {compiled(".shared .align 4 .b8 tile[4][4];"), "tile"},
       {compiled(".shared .align 4 .b8 tile[];"), "]"},
       {compiled(".shared .align 256 .b8 tile[4];"), "local memory"},
       {".address_size 32", "beginning"},
       {"\177ELF", "beginning"},
       {"", "beginning"}}));
  CAPTURE(text);
  CHECK_THROWS_AS(for_cuda(text, false), Error);
  CHECK_THROWS_WITH(for_cuda(text, false), ContainsSubstring(word));
}

}  // namespace
}  // namespace fftsmith::driver::cuda
