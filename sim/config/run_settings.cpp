#include "sim/config/run_settings.hpp"

#include "sim/engine/snapshot.hpp"

namespace biotope {

RunSettings RunSettings::declare(Parameters& parameters) {
  RunSettings run;
  const auto bind_steps = [&](uint64_t& field, const char* key, int fallback, const char* help) {
    parameters.bind(field, key, fallback, help, {.max = kLastStep, .unit = "steps", .live = true});
  };
  parameters.bind(run.summary, "summary", "", "One line about the scene", {.live = true});
  parameters.bind(run.from, "from", "", "A file to start from");
  std::string digest;
  parameters.bind(digest, "from_digest", "",
                  "Of that file when the scene was written, so that a change is noticed");
  std::string script;
  parameters.bind(script, "script", "",
                  "Changes and edits, each with its step, as the viewer records them");
  bind_steps(run.steps, "steps", 1000, "Length of a run that is given no --steps or --until");
  bind_steps(run.log_every, "log_every", 100, "Between rows of stats.csv; 0 for first and last");
  bind_steps(run.dump_every, "dump_every", 0, "Between frames of the dump; 0 for none");
  parameters.bind(run.dump_format, "dump_format", "xyz",
                  "Whether particles are dumped to dump.xyz or dump.gsd",
                  {.choices = {"xyz", "gsd"}, .live = true});
  bind_steps(run.checkpoint_every, "checkpoint_every", 0,
             "Between checkpoints; 0 for one every ten minutes");
  return run;
}

}  // namespace biotope
