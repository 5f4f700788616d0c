// The only file of the program that includes CLI11, which is slow to compile.
#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include "biotope/error.hpp"
#include "host/app/commands.hpp"
#include "host/app/console.hpp"
#include "host/app/manual.hpp"
#include "host/cpu/isa.hpp"
#include "host/io/scene_file.hpp"
#include "sim/engine/text.hpp"

namespace biotope {
namespace {

constexpr uint64_t kMostCount = uint64_t{1} << 47;

/// Calls `take` with the option's text.
CLI::Option* add_text(CLI::App& command, const std::string& name, const std::string& value_name,
                      const std::function<void(const std::string&)>& take,
                      const std::string& help) {
  return command.add_option_function<std::string>(name, take, help)->type_name(value_name);
}

/// CLI11 would read "010" as octal and "-1" as a huge number.
template <class Count>
CLI::Option* add_count(CLI::App& command, const std::string& name, Count& count,
                       const std::string& help, uint64_t most = kMostCount, int least = 0) {
  const auto take = [&count, name, least, most](const std::string& text) {
    const auto number = parse_number<double>(text);
    if (!number || !(*number >= least && *number <= static_cast<double>(most)) ||
        std::floor(*number) != *number) {
      throw InputError(fmt::format("{} must be a whole number from {} to {}, not '{}'", name, least,
                                   most, text));
    }
    if constexpr (std::is_same_v<Count, int>) {
      count = static_cast<int>(*number);
    } else {
      count = static_cast<uint64_t>(*number);
    }
  };
  return add_text(command, name, "N", take, help);
}

/// An empty path, as from a shell variable that is not set, would pass for no path at all.
CLI::Option* add_path(CLI::App& command, const std::string& name, const std::string& value_name,
                      std::string& path, const std::string& help) {
  const auto take = [&path, name](const std::string& text) {
    if (text.empty()) throw InputError(name + " is empty; give it a path");
    path = text;
  };
  return add_text(command, name, value_name, take, help);
}

/// A flag that is short for `--set key=`.
CLI::Option* add_scene_key(CLI::App& command, const std::string& name, const std::string& key,
                           Source& source, const std::string& help) {
  const auto take = [&source, name, key](const std::string& text) {
    source.set(key + '=' + text);
    source.changes[key].origin = name;
  };
  return add_text(command, name, "N", take, help);
}

void add_device_options(CLI::App& command, DeviceOptions& device) {
  command.add_option("--backend", device.backend, "Where to run; auto prefers a GPU")
      ->check(CLI::IsMember({"auto", "cuda", "cpu"}));
  add_count(command, "--device", device.device, "Which GPU, from 0", 1023);
  add_count(command, "--threads", device.threads, "CPU threads; all cores by default", 1024);
  add_text(
      command, "--isa", "NAME", [](const std::string& name) { limit_isa(parse_isa(name)); },
      "Hold the CPU to baseline, avx2 or avx512 instructions");
}

/// Takes single strings: CLI11 would split a vector option's "[1,2]" at its comma.
void add_repeated(CLI::App& command, const std::string& name, const std::string& value_name,
                  const std::function<void(const std::string&)>& take, const std::string& help) {
  command.add_option(name)
      ->description(help + "; may be repeated")
      ->type_name(value_name)
      ->expected(1)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
      ->each(take);
}

/// Returns the SOURCE argument.
CLI::Option* add_source_options(CLI::App& command, Source& source) {
  add_repeated(
      command, "--set", "KEY=VALUE", [&source](const std::string& text) { source.set(text); },
      "Change a scene key");
  add_text(
      command, "--seed", "S",
      [&source](const std::string& text) { source.seed = parse_seed(text, "--seed"); },
      "The random seed; on a checkpoint, forks the run");
  add_text(
      command, "--from", "FILE",
      [&source](const std::string& path) {
        if (path.empty()) throw InputError("--from is empty; give it a path");
        source.changes["from"] = {path, "--from"};
      },
      "Start from what a file or a run's folder holds, such as particles in XYZ");
  return command.add_option("SOURCE", source.name,
                            "A built-in scene, scene file, checkpoint or run's folder");
}

CLI::App* add_run(CLI::App& app, RunArguments& run) {
  CLI::App& command = *app.add_subcommand("run", "Simulate without a window");
  add_source_options(command, run.source)->required();
  CLI::Option* steps = add_count(command, "--steps", run.steps, "Take this many more steps");
  add_count(command, "--until", run.last, "Stop at this step")->excludes(steps);
  CLI::Option* out = add_path(command, "--out", "DIR", run.out,
                              "A folder for scene.toml, stats.csv and state.ckpt");
  command.add_flag("--force", run.force, "Replace another run's output in that folder")->needs(out);
  add_scene_key(command, "--log-every", "log_every", run.source, "Steps between rows of stats.csv");
  add_scene_key(command, "--dump-every", "dump_every", run.source,
                "Steps between frames of dump.xyz or dump.gsd, or of agents in dump.csv");
  add_scene_key(command, "--checkpoint-every", "checkpoint_every", run.source,
                "Steps between checkpoints");
  add_count(command, "--keep-checkpoints", run.keep_checkpoints,
            "Also keep the last N checkpoints as state-STEP.ckpt")
      ->needs(out);
  command.add_flag("--phylogeny", run.phylogeny, "Record descent in phylogeny.csv")->needs(out);
  command.add_flag("--json", run.json, "Print the result as JSON");
  command.add_flag("--profile", run.profile, "Report the time spent in each stage");
  add_count(command, "--batch", run.batch,
            "Steps to queue at once, for profilers; chosen by timing by default", kMostCount, 1);
  add_device_options(command, run.device);
  return &command;
}

CLI::App* add_sweep(CLI::App& app, SweepArguments& sweep) {
  CLI::App& command =
      *app.add_subcommand("sweep", "Run every combination of some parameters, several times each");
  add_source_options(command, sweep.source)->required();
  add_repeated(
      command, "--vary", "KEY=A,B,C",
      [&sweep](const std::string& text) { sweep.vary.push_back(text); },
      "Values of a scene key, or a range FIRST:LAST:COUNT[:log]");
  add_count(command, "--replicates", sweep.replicates, "Runs of each combination; 1 by default",
            1'000'000, 1);
  command.add_flag("--paired", sweep.paired, "Give every combination the same seeds");
  command.add_flag("--phylogeny", sweep.phylogeny, "Record descent in each run's folder");
  add_scene_key(command, "--steps", "steps", sweep.source, "Steps in each run");
  add_path(command, "--out", "DIR", sweep.out, "A folder for results.csv and each run's own folder")
      ->required();
  command.add_flag("--force", sweep.force, "Replace another sweep's output in that folder");
  add_scene_key(command, "--log-every", "log_every", sweep.source,
                "Steps between rows of each stats.csv");
  add_scene_key(command, "--checkpoint-every", "checkpoint_every", sweep.source,
                "Steps between each run's checkpoints");
  add_count(command, "--jobs", sweep.jobs,
            "Runs at once, as streams on a GPU; one for each core or GPU by default", 1024, 1);
  add_device_options(command, sweep.device);
  command.get_option("--threads")->description("CPU threads for each run");
  command.get_option("--device")->description("Use only this GPU, from 0");
  command.remove_option(command.get_option("--isa"));
  command.callback([&command, &sweep] {
    if (command.count("--device") > 0) sweep.only_device = sweep.device.device;
  });
  return &command;
}

CLI::App* add_plot(CLI::App& app, PlotArguments& plot) {
  CLI::App& command = *app.add_subcommand("plot", "Draw the figure of a run or a sweep");
  command.add_option("DIR", plot.folder, "The --out folder of a run or a sweep")->required();
  add_path(command, "--to", "FILE", plot.to,
           "A .png, .svg, .pdf or .gp file; DIR/figure.png by default");
  add_repeated(
      command, "--metric", "NAME",
      [&plot](const std::string& text) { plot.metrics.push_back(text); },
      "Draw this column of stats.csv, not the world's own figure");
  command
      .add_flag("--muller", plot.muller,
                "Draw the descent of a run that had --phylogeny, as a Muller plot")
      ->excludes("--metric");
  command.add_flag("--follow", plot.follow, "Draw again as results come, until the run ends");
  return &command;
}

void add_drawing_options(CLI::App& command, DrawingArguments& drawing) {
  add_text(
      command, "--size", "WxH", [&drawing](const std::string& text) { drawing.size = text; },
      "In pixels");
  command
      .add_option("--quality", drawing.quality, "auto is light without a GPU that is made to draw")
      ->check(CLI::IsMember({"auto", "light", "full"}));
  add_count(command, "--supersample", drawing.supersampling, "Draw N by N samples a pixel", 4, 1);
  command.add_flag("--no-interop", drawing.no_interop, "On CUDA, copy frames through the host");
}

void add_look_options(CLI::App& command, Source& source) {
  add_scene_key(command, "--steps-per-frame", "look.steps_per_frame", source,
                "Steps from one frame to the next");
  add_scene_key(command, "--colour", "look.colour", source, "What colours show, such as speed")
      ->type_name("NAME");
}

CLI::App* add_view(CLI::App& app, ViewArguments& view) {
  CLI::App& command = *app.add_subcommand("view", "Watch and edit a world, or play back a dump");
  add_source_options(command, view.source);
  add_count(command, "--frames", view.frames, "Close after this many frames, and print the digest",
            kMostCount, 1);
  command.add_flag("--paused", view.paused, "Wait at the first step");
  add_path(command, "--record", "FILE", view.record,
           "On closing, save a replay of what was done by hand");
  add_look_options(command, view.source);
  add_drawing_options(command, view.drawing);
  add_device_options(command, view.device);
  command.get_option("--device")->description("Which GPU, from 0; by default the one that draws");
  command.callback([&command, &view] { view.names_device = command.count("--device") > 0; });
  return &command;
}

CLI::App* add_demo(CLI::App& app, DemoArguments& demo) {
  CLI::App& command = *app.add_subcommand("demo", "Tour the best scenes, until a key is pressed");
  demo.view.tour_seconds = 15;
  add_count(command, "--seconds", demo.view.tour_seconds, "For each scene; 15 by default", 3600, 1);
  add_path(command, "--to", "FILE", demo.to, "Film the tour once, as .mp4 or .gif, with no window");
  add_count(command, "--fps", demo.fps, "Of that film; 30 by default", 240, 1);
  add_drawing_options(command, demo.view.drawing);
  add_device_options(command, demo.view.device);
  command.callback([&command, &demo] { demo.view.names_device = command.count("--device") > 0; });
  return &command;
}

CLI::App* add_render(CLI::App& app, RenderArguments& render) {
  CLI::App& command = *app.add_subcommand("render", "Make a picture or a film, without a display");
  add_source_options(command, render.source)->required();
  add_path(command, "--to", "FILE", render.to, "A .png, .jpg, .mp4 or .gif file")->required();
  add_count(command, "--steps", render.steps, "Steps before the picture, or the first frame");
  add_count(command, "--frames", render.frames, "A film's length; numbers the files of a .png",
            kMostCount, 1);
  add_count(command, "--fps", render.fps, "Frames a second; 30 by default", 240, 1);
  add_count(command, "--crf", render.crf, "For .mp4: lower is finer and larger; 18 by default", 51);
  add_look_options(command, render.source);
  add_drawing_options(command, render.drawing);
  add_device_options(command, render.device);
  return &command;
}

CLI::App* add_export(CLI::App& app, ExportArguments& options) {
  CLI::App& command = *app.add_subcommand("export", "Write a checkpoint's contents as text");
  command.add_option("CHECKPOINT", options.checkpoint, "A checkpoint, or a run's folder")
      ->required();
  add_path(command, "--to", "FILE", options.to,
           "A .xyz, .gsd, .data or .csv file, or .toml for a champion machine")
      ->required();
  command.add_option("--table", options.table, "Which table goes into a .csv")->type_name("NAME");
  add_count(command, "--generation", options.generation, "Whose champion; the latest by default");
  return &command;
}

CLI::App* add_bench(CLI::App& app, BenchArguments& bench) {
  CLI::App& command =
      *app.add_subcommand("bench", "Time and score this machine, in about a minute");
  command.add_flag("--json", bench.json, "Print JSON");
  command.add_flag("--markdown", bench.markdown, "Print the tables as Markdown")
      ->excludes("--json");
  add_path(command, "--compare", "FILE", bench.compare, "An earlier --json, to compare with");
  add_path(command, "--plot", "FILE", bench.plot, "Draw throughput against size");
  add_device_options(command, bench.device);
  return &command;
}

CLI::App* add_listing(CLI::App& app, const std::string& name, const std::string& help, bool& json) {
  CLI::App* command = app.add_subcommand(name, help);
  command->add_flag("--json", json, "Print JSON");
  return command;
}

std::vector<CommandHelp> help_of(const CLI::App& app) {
  std::vector<CommandHelp> commands;
  for (const CLI::App* command : app.get_subcommands({})) {
    commands.push_back({command->get_name(), command->get_description()});
    for (const CLI::Option* option : command->get_options()) {
      if (option == command->get_help_ptr()) continue;
      // Choices come as "TEXT:{auto,cuda,cpu}".
      std::string value =
          option->nonpositional() && option->get_expected() > 0 ? option->get_type_name() : "";
      if (const size_t brace = value.find('{'); brace != std::string::npos) {
        value = value.substr(brace + 1, value.size() - brace - 2);
        std::ranges::replace(value, ',', '|');
      }
      commands.back().options.push_back(
          {option->get_name(), value, option->get_description(), option->get_required()});
    }
  }
  return commands;
}

/// Names an unknown command or flag, with the nearest known one.
void refuse_extras(const CLI::App& app) {
  const auto chosen = app.get_subcommands();
  const CLI::App& command = chosen.empty() ? app : *chosen.front();
  const std::vector<std::string> extras = app.remaining(true);
  if (extras.empty()) return;
  std::vector<std::string> known;
  for (const CLI::App* other : command.get_subcommands({})) known.push_back(other->get_name());
  for (const CLI::Option* option : command.get_options()) {
    if (option->nonpositional()) known.push_back(option->get_name());
  }
  const std::string meant = suggestion(extras.front(), known);
  if (chosen.empty() && meant.empty()) {
    throw InputError(fmt::format("a command must come first, as in `biotope view {}` (see --help)",
                                 fmt::join(extras, " ")));
  }
  throw InputError(fmt::format("unexpected argument '{}'{} (see --help)", extras.front(), meant));
}

}  // namespace

RunArguments parse_run_arguments(std::vector<std::string> arguments) {
  CLI::App app;
  RunArguments run;
  CLI::App* command = add_run(app, run);
  std::ranges::reverse(arguments);  // As CLI11 takes them.
  command->parse(arguments);
  return run;
}

int run_command_line(int argc, const char* const* argv) {
  CLI::App app("Biotope: artificial life on the GPU", "biotope");
  app.set_version_flag("--version", "biotope " BIOTOPE_VERSION);
  app.require_subcommand(0, 1);
  app.allow_extras();

  ViewArguments view;
  DemoArguments demo;
  RenderArguments render;
  RunArguments run;
  SweepArguments sweep;
  PlotArguments plot;
  ExportArguments export_options;
  BenchArguments bench;
  DeviceOptions device;
  std::string world;
  bool json = false;
  bool markdown = false;
  std::map<const CLI::App*, std::function<int()>> commands;
  commands[add_view(app, view)] = [&] { return view_command(view); };
  commands[add_demo(app, demo)] = [&] { return demo_command(demo); };
  commands[add_render(app, render)] = [&] { return render_command(render); };
  commands[add_run(app, run)] = [&] { return run_command(run); };
  commands[add_sweep(app, sweep)] = [&] { return sweep_command(sweep); };
  commands[add_plot(app, plot)] = [&] { return plot_command(plot); };
  commands[add_export(app, export_options)] = [&] { return export_command(export_options); };
  commands[add_bench(app, bench)] = [&] { return bench_command(bench); };
  commands[add_listing(app, "scenes", "List the built-in scenes", json)] = [&] {
    return scenes_command(json);
  };
  CLI::App* params = add_listing(app, "params", "List a world's scene keys", json);
  params->add_option("WORLD", world, "Such as particles, or `common` for the keys of all")
      ->required();
  params->add_flag("--markdown", markdown, "Print a table, without the keys that every world has")
      ->excludes("--json");
  commands[params] = [&] { return params_command(world, json, markdown); };
  CLI::App* info = add_listing(app, "info", "Show this build and the devices it can use", json);
  add_device_options(*info, device);
  commands[info] = [&] { return info_command(device, json); };
  commands[app.add_subcommand("manual", "Print the manual page, for `man -l -`")] = [&] {
    print_result(manual_page(help_of(app), BIOTOPE_VERSION));
    return 0;
  };
  commands[app.add_subcommand("completion", "Print completion for bash")] = [&] {
    print_result(bash_completion(help_of(app)));
    return 0;
  };

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    throw InputError(fmt::format("{} (see --help)", error.what()));
  }
  refuse_extras(app);
  if (app.get_subcommands().empty()) return default_command();
  return commands.at(app.get_subcommands().front())();
}

}  // namespace biotope
