// Between Python's objects and the engine's. All of it needs the GIL.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <initializer_list>
#include <memory>
#include <vector>

#include "corrie/describe.hpp"
#include "corrie/value.hpp"

namespace corrie::python {

namespace nb = nanobind;

template <class T>
using ArrayIn = nb::ndarray<const T, nb::c_contig, nb::device::cpu>;

// Takes what JSON has, and tuples, paths, dataclasses and NumPy's arrays and numbers.
Value from_python(nb::handle object);
nb::object to_python(const Value& value);
nb::object to_python(const std::vector<Entity>& entities);

// The array owns the values, and so can outlive whatever they were read from.
template <class T>
nb::object to_numpy(std::vector<T> values, std::initializer_list<std::size_t> shape) {
  values.reserve(1);  // NumPy takes a null pointer for a failure
  auto* const kept = new std::vector<T>(std::move(values));
  const nb::capsule owner(kept, [](void* at) noexcept { delete static_cast<std::vector<T>*>(at); });
  return nb::ndarray<nb::numpy, T>(kept->data(), shape, owner).cast();
}

}  // namespace corrie::python
