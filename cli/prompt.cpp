#include "prompt.h"

#include <fcntl.h>
#include <poll.h>
#include <termios.h>
#include <unistd.h>

#include <cstdio>

#include "stegpool/core/error.h"
#include "stegpool/core/interrupt.h"
#include "stegpool/message/passphrase.h"

namespace stegpool::cli {
namespace {

class SilentTerminal {
 public:
  SilentTerminal() : descriptor_(open("/dev/tty", O_RDWR | O_CLOEXEC)) {
    if (descriptor_ < 0) {
      throw UsageError("there is no terminal to ask for the passphrase; use --passphrase-file");
    }
    tcgetattr(descriptor_, &settings_);
    termios silent = settings_;
    silent.c_lflag &= ~ECHO;
    tcsetattr(descriptor_, TCSANOW, &silent);
  }
  ~SilentTerminal() {
    tcsetattr(descriptor_, TCSANOW, &settings_);
    close(descriptor_);
  }
  SilentTerminal(const SilentTerminal&) = delete;
  SilentTerminal& operator=(const SilentTerminal&) = delete;

  void say(const std::string& text) const { dprintf(descriptor_, "%s", text.c_str()); }

  std::string ask(const std::string& question) const {
    say(question);
    std::string line;
    for (char typed = next(); typed != '\n'; typed = next()) line += typed;
    say("\n");
    return line;
  }

 private:
  /// Waits in short steps, because Ctrl-C may be delivered to another thread.
  char next() const {
    pollfd waiting{descriptor_, POLLIN};
    while (poll(&waiting, 1, 100) <= 0) check_interrupt();
    char typed = 0;
    if (read(descriptor_, &typed, 1) != 1) throw Error("no passphrase was given");
    return typed;
  }

  int descriptor_;
  termios settings_{};
};

}  // namespace

std::string ask_passphrase() { return SilentTerminal().ask("Passphrase: "); }

std::string ask_new_passphrase() {
  const SilentTerminal terminal;
  std::string passphrase = terminal.ask("Passphrase (leave it empty to get a strong one): ");
  if (passphrase.empty()) {
    passphrase = generate_passphrase();
    terminal.say("Your passphrase is " + passphrase +
                 "\nKeep it: nothing else opens the message.\n");
  } else if (terminal.ask("The same again: ") != passphrase) {
    throw Error("the two passphrases differ; try again");
  }
  return passphrase;
}

}  // namespace stegpool::cli
