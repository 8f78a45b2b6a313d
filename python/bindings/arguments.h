#pragma once

#include <nlohmann/json.hpp>

#include "bindings.h"
#include "stegpool/detect/detector_data.h"

namespace stegpool::python {

/// A Python function's arguments by name, to be copied into a workflow's options.
class Arguments {
 public:
  explicit Arguments(nb::dict values) : values_(std::move(values)) {}

  /// Takes pairs of a name and its field. None leaves the field at its default.
  template <class T, class... Rest>
  void read(const char* name, T& field, Rest&... rest) const {
    const nb::object value = values_[name];
    if (!value.is_none() && !convert(value, field)) {
      throw nb::type_error(fmt::format("{} cannot be {}", name, nb::repr(value).c_str()).c_str());
    }
    if constexpr (sizeof...(rest) > 0) read(rest...);
  }

  template <class T>
  T get(const char* name) const {
    T value{};
    read(name, value);
    return value;
  }

 private:
  template <class T>
  static bool convert(nb::handle value, T& field) {
    return nb::try_cast(value, field);
  }
  // Through str(), so that a bare number is told that it lacks a unit.
  static bool convert(nb::handle value, Payload& field) {
    field = Payload::parse(nb::str(value).c_str());
    return true;
  }
  static bool convert(nb::handle value, std::optional<Payload>& field) {
    return convert(value, field.emplace());
  }
  static bool convert(nb::handle value, std::vector<Payload>& field) {
    if (nb::isinstance<nb::str>(value)) return false;
    field.clear();
    for (const nb::handle item : value) convert(item, field.emplace_back());
    return true;
  }

  nb::dict values_;
};

/// `options` with the arguments that `train` and `Detector.train` share.
DetectorOptions detector_options(const Arguments& arguments, DetectorOptions options);

/// A workflow's result as its JSON's fields and its summary.
template <class Result>
nb::tuple outcome_of(const Result& result) {
  return nb::make_tuple(to_python(Json(result)), to_text(summary(result)));
}

}  // namespace stegpool::python
