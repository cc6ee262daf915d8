// Pictures of a world as PNG, made in memory. It belongs to one thread.
#pragma once

#include "corrie/render.hpp"
#include "server/reads.hpp"

namespace corrie::serve {

class Pictures {
 public:
  net::Response draw(const Question& question);

 private:
  // Null on a machine with no Vulkan driver.
  Renderer* renderer();

  std::optional<Renderer> renderer_;
  std::optional<std::string> no_renderer_;  // why not
};

}  // namespace corrie::serve
