// A dump's manifest, spelled out in C.

#include <algorithm>
#include <nlohmann/json.hpp>

#include "generator/emit/prefix.hpp"
#include "generator/emit/writer.hpp"
#include "generator/model/format.hpp"
#include "runtime/dump/dump.hpp"

namespace fftsmith::detail {
namespace {

using Json = nlohmann::ordered_json;

/// with_prefix() gives these their names.
constexpr const char* helpers = R"(
typedef struct { size_t size; const void* value; } argument;

/* `options` holds pairs of a platform's name, or its beginning, and what its compiler is given. */
static inline cl_int build(cl_kernel* kernel, cl_context context, cl_device_id device, const char* name,
                           const char** lines, cl_uint count, const char* const* options) {
  char platform_name[256] = "";
  cl_platform_id platform = NULL;
  cl_int status = clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL);
  if (status == CL_SUCCESS)
    status = clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof platform_name, platform_name, NULL);
  if (status != CL_SUCCESS) return status;
  while (strncmp(platform_name, options[0], strlen(options[0])) != 0) options += 2;
  cl_program program = clCreateProgramWithSource(context, count, lines, NULL, &status);
  if (status != CL_SUCCESS) return status;
  status = clBuildProgram(program, 1, &device, options[1], NULL, NULL);
  if (status == CL_SUCCESS) *kernel = clCreateKernel(program, name, &status);
  clReleaseProgram(program);
  return status;
}

static inline cl_int allocate(cl_mem* memory, cl_context context, size_t bytes, const void* contents) {
  cl_int status = CL_SUCCESS;
  const cl_mem_flags flags = CL_MEM_READ_WRITE | (contents != NULL ? CL_MEM_COPY_HOST_PTR : 0);
  *memory = clCreateBuffer(context, flags, bytes, (void*)contents, &status);
  return status;
}

static inline cl_int check_size(cl_mem memory, size_t least) {
  size_t bytes = 0;
  const cl_int status = clGetMemObjectInfo(memory, CL_MEM_SIZE, sizeof bytes, &bytes, NULL);
  return status == CL_SUCCESS && bytes < least ? CL_INVALID_BUFFER_SIZE : status;
}

/* The barrier serves a queue that is out of order. */
static inline cl_int launch(cl_command_queue queue, cl_kernel kernel, size_t items, size_t rows,
                            size_t group_size, cl_uint count, const argument* arguments) {
  const size_t global[] = {items, rows}, local[] = {group_size, 1};
  cl_command_queue_properties properties = 0;
  cl_int status = clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL);
  for (cl_uint i = 0; i < count && status == CL_SUCCESS; ++i)
    status = clSetKernelArg(kernel, i, arguments[i].size, arguments[i].value);
  if (status == CL_SUCCESS)
    status = clEnqueueNDRangeKernel(queue, kernel, rows > 1 ? 2 : 1, NULL, global, local, 0, NULL, NULL);
  if (status == CL_SUCCESS && (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0)
    status = clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL);
  return status;
}
)";

std::string literal_of(std::string_view text) {
  std::string literal = "\"";
  for (const char c : text) {
    const bool is_printable = c >= ' ' && c <= '~';
    if (c == '"' || c == '\\' || (c == '?' && literal.ends_with('?'))) literal += '\\';
    literal += is_printable ? std::string(1, c)
               : c == '\n'  ? "\\n"
                            : format("\\{:03o}", static_cast<unsigned char>(c));
  }
  return literal + '"';
}

class HeaderWriter {
 public:
  HeaderWriter(const Dump& dump, const std::string& prefix)
      : dump_(dump), manifest_(Json::parse(dump.manifest.contents)), prefix_(prefix + "_") {}

  std::string run() {
    out_.line("/* Written by fftsmith for {}, with a batch of {}. It needs OpenCL alone.",
              manifest_["transform"].get<std::string>(), manifest_["batch"].get<Int>());
    out_.line(
        " * A plan is for one thread and one queue at a time. Each function returns an OpenCL "
        "status. */");
    // Another transform under the same prefix must clash, not vanish.
    std::string contents = dump_.manifest.contents;
    for (const DumpFile& kernel : dump_.kernels) contents += kernel.contents;
    out_.line(
        "#ifndef {0}HEADER_{1:X}\n#define {0}HEADER_{1:X}\n\n#ifdef __APPLE__\n#include "
        "<OpenCL/cl.h>\n#else",
        prefix_, std::hash<std::string>{}(contents));
    out_.line("#include <CL/cl.h>\n#endif\n#include <string.h>\n\ntypedef struct {{");
    for (const auto& kernel : manifest_["kernels"].items())
      out_.line("  cl_kernel {};", kernel.key());
    for_each_own_buffer(
        [&](const std::string& name, const Json&) { out_.line("  cl_mem {};", name); });
    out_.line("}} {}plan;", prefix_);
    out_.verbatim(with_prefix(helpers, prefix_, {}));
    write_release();
    for (const auto& run : manifest_["runs"].items()) write_run(run.key(), run.value());
    write_create();
    out_.line("\n#endif");
    return out_.text();
  }

 private:
  void for_each_own_buffer(
      const std::function<void(const std::string&, const Json&)>& visit) const {
    for (const auto& buffer : manifest_["buffers"].items()) {
      if (buffer.value()["kind"] != "given") visit(buffer.key(), buffer.value());
    }
  }

  void then(const std::string& call) { out_.line("if (status == CL_SUCCESS) status = {};", call); }

  void write_release() {
    const auto function = out_.block("\nstatic inline void {0}release({0}plan* plan)", prefix_);
    for (const auto& kernel : manifest_["kernels"].items())
      out_.line("if (plan->{0} != NULL) clReleaseKernel(plan->{0});", kernel.key());
    for_each_own_buffer([&](const std::string& name, const Json&) {
      out_.line("if (plan->{0} != NULL) clReleaseMemObject(plan->{0});", name);
    });
    out_.line("memset(plan, 0, sizeof *plan);");
  }

  void write_launches(const Json& launches) {
    for (const Json& launch : launches) {
      const auto scope = out_.block("");
      Statements arguments;
      for (const Json& argument : launch["arguments"]) {
        std::string name = format("number{}", arguments.size());
        if (argument.contains("value")) {
          out_.line("const cl_{} {} = {};", argument["type"].get<std::string>(), name,
                    argument["value"].get<Int>());
        } else if (argument.contains("parameter")) {
          name = "given_" + argument["parameter"].get<std::string>();
        } else if (argument["buffer"].is_null()) {
          out_.line("const cl_mem {} = NULL;", name);
        } else {
          name = argument["buffer"];
          if (manifest_["buffers"][name]["kind"] != "given") name.insert(0, "plan->");
        }
        arguments.push_back(format("{{sizeof {0}, &{0}}}", name));
      }
      out_.line("const {}argument arguments[] = {{\n    {}}};", prefix_,
                fmt::join(arguments, ",\n    "));
      then(format("{}launch(queue, plan->{}, {}, {}, {}, {}, arguments)", prefix_,
                  launch["kernel"].get<std::string>(), launch["global_size"][0].get<Int>(),
                  launch["global_size"][1].get<Int>(), launch["local_size"][0].get<Int>(),
                  arguments.size()));
    }
  }

  void write_run(const std::string& name, const Json& launches) {
    std::string parameters;
    Statements checks;
    for (const auto& buffer : manifest_["buffers"].items()) {
      if (buffer.value()["kind"] != "given" ||
          buffer.key().starts_with("filter") != (name == "filter"))
        continue;
      parameters += ", cl_mem " + buffer.key();
      checks.push_back(format("{}check_size({}, {})", prefix_, buffer.key(),
                              buffer.value()["bytes"].get<Int>()));
      if (const Int origin = buffer.value()["origin"]; origin > 0)
        parameters += format(" /* with element 0 at byte {} */", origin);
    }
    for (const Json& parameter : name == "filter" ? Json::array() : manifest_["parameters"]) {
      const std::string type = parameter["type"];
      parameters += format(", cl_{} given_{}", type == "buffer" ? "mem" : type,
                           parameter["name"].get<std::string>());
    }
    const auto function =
        out_.block("\nstatic inline cl_int {0}{1}(const {0}plan* plan, cl_command_queue queue{2})",
                   prefix_, name, parameters);
    out_.line("cl_int status = CL_SUCCESS;");
    for (const std::string& check : checks) then(check);
    write_launches(launches);
    out_.line("return status;");
  }

  static const std::string& contents_of(const std::vector<DumpFile>& files, const Json& entry) {
    return std::ranges::find(files, entry["file"].get<std::string>(), &DumpFile::name)->contents;
  }

  void write_kernel(const std::string& name, const Json& kernel) {
    const auto scope = out_.block("");
    Statements lines;
    for (std::string_view rest = contents_of(dump_.kernels, kernel); !rest.empty();) {
      const std::string_view line = rest.substr(0, std::min(rest.find('\n'), rest.size()) + 1);
      lines.push_back(literal_of(line));
      rest.remove_prefix(line.size());
    }
    out_.line("static const char* lines[] = {{\n    {}}};", fmt::join(lines, ",\n    "));
    out_.line("static const char* const options[] = {{");
    for (const auto& platform : kernel["options_by_platform"].items())
      out_.line("    {}, {},", literal_of(platform.key()),
                literal_of(platform.value().get<std::string>()));
    out_.line("    \"\", {}}};", literal_of(kernel["options"].get<std::string>()));
    then(format("{0}build(&plan->{1}, context, device, \"{1}\", lines, {2}, options)", prefix_,
                name, lines.size()));
  }

  void write_buffer(const std::string& name, const Json& buffer) {
    constexpr std::size_t in_a_line = 24;
    const auto scope = out_.block("");
    const Int bytes = buffer["bytes"];
    if (buffer["kind"] == "zeros")
      out_.line("static const unsigned char bytes[{}] = {{0}};", bytes);
    if (buffer["kind"] == "table") {
      const std::string& text = contents_of(dump_.tables, buffer);
      out_.line("static const unsigned char bytes[] = {{");
      for (std::size_t at = 0; at < text.size(); at += in_a_line) {
        const auto* const first = reinterpret_cast<const unsigned char*>(&text[at]);
        out_.line("    {},", fmt::join(first, first + std::min(in_a_line, text.size() - at), ","));
      }
      out_.line("}};");
    }
    then(format("{}allocate(&plan->{}, context, {}, {})", prefix_, name, bytes,
                buffer["kind"] == "work" ? "NULL" : "bytes"));
  }

  void write_create() {
    out_.line(
        "\n/* For the queue's context and device. After a failure there is nothing to release. */");
    const auto function = out_.block(
        "static inline cl_int {0}create({0}plan* plan, cl_command_queue queue)", prefix_);
    out_.line(
        "cl_context context = NULL;\ncl_device_id device = NULL;\nmemset(plan, 0, sizeof *plan);");
    out_.line(
        "cl_int status = clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof context, &context, "
        "NULL);");
    then("clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof device, &device, NULL)");
    for (const auto& kernel : manifest_["kernels"].items())
      write_kernel(kernel.key(), kernel.value());
    for_each_own_buffer(
        [&](const std::string& name, const Json& buffer) { write_buffer(name, buffer); });
    write_launches(manifest_["setup"]);
    if (!manifest_["setup"].empty()) then("clFinish(queue)");
    out_.line("if (status != CL_SUCCESS) {}release(plan);\nreturn status;", prefix_);
  }

  const Dump& dump_;
  const Json manifest_;
  std::string prefix_;
  Writer out_;
};

}  // namespace

std::string as_header(const Dump& dump, const std::string& prefix) {
  return HeaderWriter(dump, prefix).run();
}

}  // namespace fftsmith::detail
