#pragma once

#include <concepts>
#include <memory>
#include <type_traits>
#include <utility>

namespace corrie {

template <class Signature>
class FunctionRef;

// A callable that is borrowed for the length of a call, so that it costs no allocation.
template <class Result, class... Args>
class FunctionRef<Result(Args...)> {
 public:
  template <std::invocable<Args...> F>
  FunctionRef(const F& callable)
      : callable_(std::addressof(callable)), call_([](const void* f, Args... args) -> Result {
          return (*static_cast<const F*>(f))(std::forward<Args>(args)...);
        }) {}

  Result operator()(Args... args) const { return call_(callable_, std::forward<Args>(args)...); }

 private:
  const void* callable_;
  Result (*call_)(const void*, Args...);
};

}  // namespace corrie
