// Something that Python's threads may share, and that is used without the GIL. They take turns, in
// the order in which they came. The GIL guards the queue.
#pragma once

#include <list>
#include <utility>

#include "corrie/error.hpp"
#include "values.hpp"

namespace corrie::python {

// Whether this thread is running a system that was written in Python.
bool in_system();

// Marks a call that lets go of the GIL. Python ends a daemon thread wherever it next asks for the
// GIL, which inside the engine would abort the process. So at exit it waits for these calls, and
// from then on another thread's raises SystemExit.
class Excursion {
 public:
  Excursion();
  Excursion(const Excursion&) = delete;
  Excursion& operator=(const Excursion&) = delete;
  ~Excursion();

  static void recall_all();
};

// Lets other threads run for a moment, and throws if a signal's handler does.
void give_way();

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
    const Excursion excursion;
    const Place place = {queue_, queue_.emplace(queue_.end())};
    while (place.own != queue_.begin()) give_way();
    const nb::gil_scoped_release release;
    return job(value_);
  }

 private:
  struct Place {
    std::list<bool>& queue;
    std::list<bool>::iterator own;

    ~Place() { queue.erase(own); }
  };

  T value_;
  std::list<bool> queue_;
};

}  // namespace corrie::python
