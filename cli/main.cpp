#include <malloc.h>
#include <sys/resource.h>

#include <csignal>

#include "commands.h"
#include "stegpool/core/interrupt.h"

namespace stegpool::cli {
namespace {

void add_commands(Command program) {
  add_scan(program);
  add_train(program);
  add_simulate(program);
  add_hiding(program);
  add_costs(program);
  add_features(program);
  add_prepare(program);
  add_net(program);
  add_experiment(program);
}

void stop_on_signals() {
  struct sigaction action {};
  action.sa_handler = [](int /*signal*/) { request_interrupt(); };
  action.sa_flags = SA_RESETHAND;  // a second Ctrl-C kills
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  // A file size limit then fails the write, like a full disk, and the output is removed.
  std::signal(SIGXFSZ, SIG_IGN);
}

// Keeps small images' planes for the next image, as keep_freed_planes does, but with fixed limits:
// large photos' planes would fragment the heap more with every photo.
void bound_kept_memory() {
  mallopt(M_MMAP_THRESHOLD, 4 << 20);
  mallopt(M_TRIM_THRESHOLD, 32 << 20);
}

// `hide` holds each output open, and nameless, until all of them are whole.
void allow_many_open_files() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

}  // namespace
}  // namespace stegpool::cli

int main(int argc, char** argv) {
  stegpool::cli::stop_on_signals();
  stegpool::cli::bound_kept_memory();
  stegpool::cli::allow_many_open_files();
  return stegpool::cli::run_program(argc, argv, stegpool::cli::add_commands);
}
