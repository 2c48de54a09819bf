
#include "commands.hpp"
#include "input.hpp"
#include "inspect/printable.hpp"
#include "platform/files.hpp"
#include "spur/inspect.hpp"
#include "support/failure.hpp"
#include "support/path.hpp"

namespace spur::cli {
namespace {

namespace fs = std::filesystem;
using inspect::printable;

// A link could lead out of the folder, so none below it is ever followed.
void check_destination(const fs::path& folder, const fs::path& file, bool overwrites) {
  fs::path path = folder;
  for (const fs::path& part : file.parent_path()) {
    const fs::file_status status = fs::symlink_status(path /= part);
    if (fs::exists(status) && !fs::is_directory(status)) {
      fail(ErrorKind::InvalidArgument, "'{}' is {}, so nothing was written", path.string(),
           fs::is_symlink(status) ? "a symbolic link" : "not a folder");
    }
  }
  const fs::file_status status = fs::symlink_status(path /= file.filename());
  if (!fs::exists(status)) return;
  if (!fs::is_regular_file(status) && !fs::is_symlink(status))
    fail(ErrorKind::InvalidArgument, "'{}' is not a file, so nothing was written", path.string());
  if (!overwrites) {
    fail(ErrorKind::InvalidArgument, "'{}' exists, so nothing was written; --force overwrites it",
         path.string());
  }
}

void export_files(std::span<const SourceFile> files, const fs::path& folder, bool overwrites) {
  for (const SourceFile& file : files) {
    if (!file.text.empty()) check_destination(folder, to_path(file.path), overwrites);
  }
  for (const SourceFile& file : files) {
    if (file.text.empty()) {
      print(fmt::format("Ignoring {}: the module does not hold its text.\n", printable(file.name)));
      continue;
    }
    const fs::path path = folder / to_path(file.path);
    std::error_code error;
    fs::create_directories(path.parent_path(), error);
    if (error) {
      fail(ErrorKind::InvalidArgument, "cannot create '{}': {}", path.parent_path().string(),
           error.message());
    }
    if (fs::is_symlink(path)) fs::remove(path);
    platform::OutputFile(path.string()).write(std::as_bytes(std::span(file.text)));
    print(fmt::format("Exporting \"{}\"\n", path.string()));
  }
}

void print_files(std::span<const SourceFile> files, bool only_names) {
  for (const SourceFile& file : files)
    print(printable(file.name) + (only_names ? "\n" : ":\n" + file.text + "\n\n"));
}

void run(Options& options) {
  std::string path = "-";
  std::string folder = "-";
  bool wants_source = false;
  bool wants_list = false;
  bool wants_entry_points = false;
  bool wants_commands = false;
  bool overwrites = false;
  options.input(path);
  options.flag("--source", "Print the embedded source files", wants_source);
  options.flag("--list", "Print only their names", wants_list);
  options.value("--outdir", "FOLDER", "Write them into this folder; - for standard output",
                [&](const std::string& text) {
                  if (text.empty()) fail(ErrorKind::InvalidArgument, "the folder has no name");
                  folder = text;
                  wants_source = true;
                });
  options.flag("-f,--force", "Overwrite files that exist in the folder", overwrites);
  options.flag("--entrypoint", "Print the names of the entry points", wants_entry_points);
  options.flag("--compiler-cmd", "Print how the module says it was compiled", wants_commands);
  options.parse();
  if (!wants_source && !wants_list && !wants_entry_points && !wants_commands)
    fail(ErrorKind::InvalidArgument, "say what to dump: --source, --entrypoint or --compiler-cmd");

  Input input(path);
  const std::span<const uint32_t> module = input.read_module();
  if (wants_entry_points) {
    for (const Statistics::EntryPoint& entry_point : input.check(statistics(module)).entry_points)
      print(printable(entry_point.name) + "\n");
  }
  if (wants_commands) {
    for (const std::string& command : input.check(compiler_commands(module)))
      print(printable(command) + "\n");
  }
  if (!wants_source && !wants_list) return;
  const std::vector<SourceFile> files = input.check(embedded_sources(module));
  if (files.empty() && options.dialect() == Dialect::Spur)
    print_warning(Dialect::Spur, input.name(), "the module embeds no source");
  if (wants_list || folder == "-") return print_files(files, wants_list);
  export_files(files, to_path(folder), overwrites);
}

}  // namespace

extern const Command objdump_command{"objdump", "Extract the source that a module embeds", run};

}  // namespace spur::cli
