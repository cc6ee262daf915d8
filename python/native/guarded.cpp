#include "guarded.hpp"

#include <chrono>
#include <optional>
#include <thread>

namespace corrie::python {
namespace {

// There is one interpreter, and its GIL guards these.
int excursions = 0;
std::optional<std::thread::id> exiting;

}  // namespace

Excursion::Excursion() {
  if (exiting && exiting != std::this_thread::get_id() && !in_system()) {
    PyErr_SetNone(PyExc_SystemExit);
    throw nb::python_error();
  }
  ++excursions;
}

Excursion::~Excursion() {
  --excursions;
}

void Excursion::recall_all() {
  using Clock = std::chrono::steady_clock;
  exiting = std::this_thread::get_id();
  const auto deadline = Clock::now() + std::chrono::seconds(30);
  while (excursions > 0 && Clock::now() < deadline) give_way();
}

void give_way() {
  {
    const nb::gil_scoped_release release;
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
}

}  // namespace corrie::python
