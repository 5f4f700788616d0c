#include "host/app/manual.hpp"

#include <fmt/format.h>

#include "host/io/scene_file.hpp"
#include "sim/config/run_settings.hpp"
#include "sim/engine/registry.hpp"

namespace biotope {
namespace {

constexpr const char* kOpening = R"(.SH NAME
biotope \- artificial life on the GPU
.SH SYNOPSIS
.B biotope
.RI [ COMMAND ]
.RI [ OPTION ...]
.SH DESCRIPTION
Biotope simulates particles, evolving creatures and ecosystems on an NVIDIA GPU or on the CPU.
With one build on one kind of processor, the same scene and seed give the same run, bit for bit.
Without a command it opens the viewer or, where there is no display, draws a picture.
.PP
A
.I SOURCE
is a built\-in scene, a scene file in TOML, a checkpoint, a run's folder or a replay.
.B biotope params
lists the keys of a scene.
)";

constexpr const char* kClosing = R"(.SH EXIT STATUS
.TP
.B 0
Done.
.TP
.B 1
A failure while running, or a sweep in which a run failed.
.TP
.B 2
Bad input. The message names the file, line or key.
.TP
.B 129, 130, 143
Stopped by SIGHUP, Ctrl\-C or SIGTERM, after writing a checkpoint.
.SH EXAMPLES
.EX
biotope view foragers
biotope run plasma \-\-set count=20000 \-\-steps 500 \-\-out melt
biotope sweep plasma \-\-vary temperature=0.5:2:4 \-\-replicates 5 \-\-out heat
biotope plot heat
.EE
.SH SEE ALSO
The full manual is in share/doc/biotope, under the prefix where Biotope is installed.
)";

std::string roff(std::string_view text) {
  std::string escaped = "\\&";
  for (const char letter : text) {
    escaped += letter == '-' ? "\\-" : letter == '\\' ? "\\e" : std::string(1, letter);
  }
  return escaped;
}

std::string section(const CommandHelp& command) {
  std::string usage = "biotope " + command.name;
  std::string entries;
  for (const OptionHelp& option : command.options) {
    const std::string both = option.name + (option.value.empty() ? "" : " " + option.value);
    if (option.required) {
      usage += ' ' + both;
    } else if (!option.name.starts_with('-')) {
      usage += " [" + both + ']';
    }
    entries += fmt::format(".TP\n\\fB{}\\fP \\fI{}\\fP\n{}.\n", roff(option.name),
                           roff(option.value), roff(option.help));
  }
  return fmt::format(".SS {}\n{}.\n{}", roff(usage), roff(command.help), entries);
}

}  // namespace

std::string manual_page(const std::vector<CommandHelp>& commands, const std::string& version) {
  std::string page = fmt::format(
      ".TH BIOTOPE 1 \"\" \"Biotope {}\" \"User Commands\"\n{}.SH COMMANDS\n", version, kOpening);
  for (const CommandHelp& command : commands) page += section(command);
  page += ".SH WORLDS AND SCENES\n";
  for (const WorldType* world : world_types()) {
    page += fmt::format(".SS {}\n{}.\n", roff(world->name), roff(world->summary));
    for (const std::string& name : built_in_scene_names()) {
      const Scene scene = built_in_scene(name).value();
      if (scene.world != world->name) continue;
      page += fmt::format(".TP\n.B {}\n{}.\n", roff(name),
                          roff(read_settings<RunSettings>(scene).summary));
    }
  }
  return page + kClosing;
}

}  // namespace biotope
