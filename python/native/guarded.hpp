// Something that Python's threads may share, and that is used without the GIL. They take turns, in
// the order in which they came. The GIL guards the queue.
#pragma once

#include <chrono>
#include <list>
#include <thread>
#include <utility>

#include "corrie/error.hpp"
#include "values.hpp"

namespace corrie::python {

// Whether this thread is running a system that was written in Python.
bool in_system();

template <class T>
class Guarded {
 public:
  explicit Guarded(T value) : value_(std::move(value)) {}

  // The job may touch no Python object, and returns nothing that refers to the value.
  template <class Job>
  auto use(const Job& job) {
    if (!queue_.empty() && in_system()) {
      throw Error("a system cannot use the world that it runs in; use the tick that it is given");
    }
    const Place place = {queue_, queue_.emplace(queue_.end())};
    while (place.own != queue_.begin()) wait();
    const nb::gil_scoped_release release;
    return job(value_);
  }

 private:
  struct Place {
    std::list<bool>& queue;
    std::list<bool>::iterator own;

    ~Place() { queue.erase(own); }
  };

  static void wait() {
    {
      const nb::gil_scoped_release release;
      std::this_thread::sleep_for(std::chrono::microseconds(200));
    }
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
  }

  T value_;
  std::list<bool> queue_;
};

}  // namespace corrie::python
