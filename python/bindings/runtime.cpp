// How the library lives in a Python process: threads, signals, forks, errors and results.

#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "bindings.h"
#include "stegpool/core/error.h"
#include "stegpool/core/interrupt.h"
#include "stegpool/core/parallel.h"
#include "stegpool/core/progress.h"
#include "stegpool/core/version.h"

namespace stegpool::python {
namespace {

std::atomic<std::size_t> default_threads{0};

std::size_t checked_threads(std::size_t threads) {
  constexpr std::size_t kMostThreads = 1024;
  if (threads > kMostThreads) throw UsageError("threads must be from 0 to {}", kMostThreads);
  return threads;
}

/// Python's handler only leaves a note for the interpreter, which is not running during a call.
/// While the main thread is in one, this handler also stops the library.
class InterruptRelay {
 public:
  InterruptRelay() {
    if (gettid() != getpid()) return;
    struct sigaction action {};
    sigaction(SIGINT, nullptr, &action);
    const auto handler = action.sa_handler;
    if (handler == SIG_DFL || handler == SIG_IGN || handler == relay) return;
    if ((action.sa_flags & SA_SIGINFO) != 0) return;  // not Python's
    pythons_action = action;
    action.sa_handler = relay;
    installed_ = sigaction(SIGINT, &action, nullptr) == 0;
  }
  ~InterruptRelay() {
    if (!installed_) return;
    sigaction(SIGINT, &pythons_action, nullptr);
    clear_interrupt();
  }
  InterruptRelay(const InterruptRelay&) = delete;
  InterruptRelay& operator=(const InterruptRelay&) = delete;

 private:
  static void relay(int signal) {
    request_interrupt();
    pythons_action.sa_handler(signal);
  }
  static inline struct sigaction pythons_action {};
  bool installed_ = false;
};

void set_threads(std::size_t threads) { default_threads = checked_threads(threads); }

void raise_error(const char* type, const Error& error) {
  PyErr_SetObject(nb::module_::import_("stegpool._errors").attr(type).ptr(),
                  to_text(error.what()).ptr());
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Interrupted&) {
    if (PyErr_CheckSignals() == 0) PyErr_SetNone(PyExc_KeyboardInterrupt);
  } catch (const FileError& error) {
    // OSError picks its own subclass from the number, such as FileNotFoundError.
    PyErr_SetObject(PyExc_OSError,
                    nb::make_tuple(error.code().value(), to_text(error.what())).ptr());
  } catch (const UsageError& error) {
    raise_error("UsageError", error);
  } catch (const Error& error) {
    raise_error("Error", error);
  }
}

}  // namespace

void run_released(const std::function<void()>& job, std::size_t threads) {
  const InterruptRelay relay;
  if (PyErr_CheckSignals() != 0) throw nb::python_error();  // one that came just before the relay
  const nb::gil_scoped_release unlocked;
  with_threads(threads != 0 ? checked_threads(threads) : default_threads.load(), job);
}

nb::object to_text(std::string_view text) {
  return nb::steal(
      PyUnicode_DecodeFSDefaultAndSize(text.data(), static_cast<Py_ssize_t>(text.size())));
}

nb::object to_python(const Json& value) {
  if (value.is_object()) {
    nb::dict fields;
    for (const auto& field : value.items()) fields[to_text(field.key())] = to_python(field.value());
    return fields;
  }
  if (value.is_array()) {
    nb::list items;
    for (const Json& item : value) items.append(to_python(item));
    return items;
  }
  if (value.is_string()) return to_text(value.get_ref<const std::string&>());
  if (value.is_boolean()) return nb::bool_(value.get<bool>());
  if (value.is_number_unsigned()) return nb::int_(value.get<std::uint64_t>());
  if (value.is_number_integer()) return nb::int_(value.get<std::int64_t>());
  if (value.is_number()) return nb::float_(value.get<double>());
  return nb::none();
}

void bind_runtime(nb::module_& module) {
  nb::register_exception_translator(translate);
  keep_freed_planes();
  pthread_atfork(nullptr, nullptr, run_serially_from_now_on);
  module.attr("version") = version();
  module.def("set_threads", set_threads);
  module.def("show_progress", show_progress);
  module.def("read_file",
             [](const Path& path) { return to_bytes(released([&] { return read_file(path); })); });
  module.def("write_file", [](const Path& path, const nb::bytes& content, bool force) {
    run_released([&, bytes = view_of(content)] { write_file(path, bytes, force); });
  });
}

}  // namespace stegpool::python
