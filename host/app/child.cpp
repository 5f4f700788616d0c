#include "host/app/child.hpp"

#include <spawn.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>
#include <utility>

#include <fmt/format.h>

#include "biotope/error.hpp"
#include "sim/engine/text.hpp"

namespace biotope {
namespace {

constexpr const char* kParentVariable = "BIOTOPE_PARENT";

[[noreturn]] void fail(std::string_view action) {
  throw RunError(fmt::format("cannot {}: {}", action, std::generic_category().message(errno)));
}

}  // namespace

Path own_program() { return std::filesystem::read_symlink("/proc/self/exe"); }

Child::Child(std::vector<std::string> command, std::string_view input) {
  File file = File::in_memory();
  file.write(input);
  file.rewind();
  start(command, file.descriptor());
  if (process_ < 0) fail("start " + command.front());
}

Child::Child(std::vector<std::string> command, Fed /*how*/) {
  // A socket, unlike a pipe, can be written to without a signal if the reader has died.
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    fail("start " + command.front());
  }
  feed_ = ends[0];
  start(command, ends[1]);
  close(ends[1]);
  if (process_ >= 0) return;
  end_input();
  fail("start " + command.front());
}

void Child::start(std::vector<std::string>& command, int input) {
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (std::string& argument : command) arguments.push_back(argument.data());
  arguments.push_back(nullptr);

  std::string parent = fmt::format("{}={}", kParentVariable, getpid());
  std::vector<char*> environment{parent.data()};
  for (char** variable = environ; *variable != nullptr; ++variable)
    environment.push_back(*variable);
  environment.push_back(nullptr);

  // Not fork, which MPI's network libraries and CUDA do not survive.
  posix_spawn_file_actions_t actions;
  posix_spawnattr_t attributes;
  int error = posix_spawn_file_actions_init(&actions) | posix_spawnattr_init(&attributes);
  error |= posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
  error |= posix_spawn_file_actions_adddup2(&actions, out_.descriptor(), STDOUT_FILENO);
  error |= posix_spawn_file_actions_adddup2(&actions, err_.descriptor(), STDERR_FILENO);
  // In a group of its own, so that it hears of Ctrl-C once, from its parent.
  error |= posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  errno = error != 0 ? ENOMEM
                     : posix_spawnp(&process_, arguments.front(), &actions, &attributes,
                                    arguments.data(), environment.data());
  if (errno != 0) process_ = errno == ENOMEM || errno == EAGAIN ? -1 : 0;
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
}

void Child::end_with_parent() {
  const char* named = std::getenv(kParentVariable);
  if (named == nullptr) return;
  const auto parent = parse_number<pid_t>(named);
  if (unsetenv(kParentVariable) != 0 || prctl(PR_SET_PDEATHSIG, SIGKILL) != 0)
    fail("follow the parent process");
  if (getppid() != parent) throw RunError("the process that started this one has ended");
}

Child::~Child() {
  end_input();
  if (process_ <= 0) return;
  kill(process_, SIGKILL);
  waitpid(process_, nullptr, 0);
}

bool Child::feed(std::span<const uint8_t> bytes) const {
  while (!bytes.empty()) {
    const ssize_t sent = send(feed_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return false;
    if (sent > 0) bytes = bytes.subspan(static_cast<size_t>(sent));
  }
  return true;
}

void Child::end_input() {
  if (feed_ >= 0) close(std::exchange(feed_, -1));
}

void Child::ask_to_stop() const {
  if (process_ > 0) kill(process_, SIGTERM);
}

std::optional<Child::Ending> Child::poll() { return reap(WNOHANG); }

Child::Ending Child::wait() {
  end_input();
  return reap(0).value();
}

std::optional<Child::Ending> Child::reap(int options) {
  if (process_ == 0) return Ending{kNotFound, "", ""};
  int status = 0;
  const pid_t ended = waitpid(process_, &status, options);
  if (ended < 0) fail("wait for a program");
  if (ended == 0) return std::nullopt;
  process_ = 0;
  out_.rewind();
  err_.rewind();
  return Ending{WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), out_.read_all(),
                err_.read_all()};
}

}  // namespace biotope
