#include "stegpool/embed/learned/truth_table.h"

#include <array>

#include "stegpool/core/names.h"

namespace stegpool {
namespace {

struct NamedTask {
  std::string_view name;
  std::size_t k;
};
constexpr std::array<NamedTask, CodeTask::kMaxK> kCodeTasks{
    {{"lsb", 1}, {"matrix-2", 2}, {"matrix-3", 3}, {"matrix-4", 4}}};

/// `answer(first, second)` gets the low `first_bits` inputs, and the others.
template <class Answer>
TruthTable tabulate_bits(std::size_t first_bits, std::size_t second_bits, std::size_t outputs,
                         const Answer& answer) {
  TruthTable table{first_bits + second_bits, outputs, {}};
  table.answers.resize(std::size_t{1} << table.inputs);
  for (std::size_t i = 0; i < table.answers.size(); ++i) {
    table.answers[i] = static_cast<std::uint16_t>(
        answer(i & ((std::size_t{1} << first_bits) - 1), i >> first_bits));
  }
  return table;
}

/// The bits to flip. At k = 1 each bit of `place` belongs to a group of its own.
std::size_t flip_mask(std::size_t k, std::size_t place) {
  return k == 1 ? place : (std::size_t{1} << place) >> 1;
}

}  // namespace

CodeTask CodeTask::named(std::string_view name, std::size_t groups) {
  const std::size_t k = find_named(kCodeTasks, "task", name).k;
  if (k > 1 && groups != 1) throw UsageError("only the task lsb can take several pixels at once");
  if (groups < 1 || groups > kMaxGroups) {
    throw UsageError("a network takes 1 to {} pixels at once, not {}", kMaxGroups, groups);
  }
  return {k, groups};
}

std::string CodeTask::name() const { return std::string(kCodeTasks.at(k - 1).name); }

TruthTable CodeTask::extraction() const {
  return tabulate_bits(cover_bits(), 0, message_bits(), [&](std::size_t stego, std::size_t) {
    if (k == 1) return stego;
    std::size_t syndrome = 0;
    for (std::size_t i = 0; i < cover_bits(); ++i) syndrome ^= ((stego >> i) & 1U) * (i + 1);
    return syndrome;
  });
}

TruthTable CodeTask::embedding() const {
  const TruthTable carried = extraction();
  return tabulate_bits(cover_bits(), message_bits(), cover_bits(),
                       [&](std::size_t cover, std::size_t message) {
                         return cover ^ flip_mask(k, carried.answers[cover] ^ message);
                       });
}

TruthTable CodeTask::placing() const {
  return tabulate_bits(message_bits(), message_bits(), message_bits(),
                       [](std::size_t carried, std::size_t message) { return carried ^ message; });
}

TruthTable CodeTask::flipping() const {
  return tabulate_bits(
      cover_bits(), message_bits(), cover_bits(),
      [&](std::size_t cover, std::size_t place) { return cover ^ flip_mask(k, place); });
}

}  // namespace stegpool
