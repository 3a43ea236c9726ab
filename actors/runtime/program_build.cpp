#include "actors/runtime/program_build.hpp"

#include <absl/strings/escaping.h>
#include <link.h>
#include <sys/stat.h>

#include <span>

namespace troupe {
namespace {

/// For `dl_iterate_phdr`, which visits the program first.
int read_build_id(dl_phdr_info* program, std::size_t /*size*/, void* hash) {
  for (const ElfW(Phdr) & segment : std::span(program->dlpi_phdr, program->dlpi_phnum)) {
    if (segment.p_type != PT_NOTE) continue;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as numbers.
    const char* const notes = reinterpret_cast<const char*>(program->dlpi_addr + segment.p_vaddr);
    const auto aligned = [&](std::size_t at) { return (at + segment.p_align - 1) / segment.p_align * segment.p_align; };
    for (std::size_t at = 0; at < segment.p_memsz;) {
      const auto& note = *reinterpret_cast<const ElfW(Nhdr)*>(notes + at);
      const std::size_t content = aligned(at + sizeof note + note.n_namesz);
      if (note.n_type == NT_GNU_BUILD_ID)
        *static_cast<std::string*>(hash) = absl::BytesToHexString({notes + content, note.n_descsz});
      at = aligned(content + note.n_descsz);
    }
  }
  return 1;
}

ProgramBuild read_program_build() {
  struct stat file {};
  ::stat("/proc/self/exe", &file);
  ProgramBuild build{.millis = file.st_mtim.tv_sec * 1000};
  dl_iterate_phdr(read_build_id, &build.hash);
  return build;
}

}  // namespace

const ProgramBuild& ProgramBuild::own() {
  static const ProgramBuild build = read_program_build();
  return build;
}

}  // namespace troupe
