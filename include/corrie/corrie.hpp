// All of Corrie's public interface.
#pragma once

#include "corrie/commands.hpp"
#include "corrie/constants.hpp"
#include "corrie/describe.hpp"
#include "corrie/entities.hpp"
#include "corrie/error.hpp"
#include "corrie/flavours.hpp"
#include "corrie/geometry.hpp"
#include "corrie/heightfield.hpp"
#include "corrie/layers.hpp"
#include "corrie/ledger.hpp"
#include "corrie/materials.hpp"
#include "corrie/query.hpp"
#include "corrie/schema.hpp"
#include "corrie/system.hpp"
#include "corrie/value.hpp"
#include "corrie/world.hpp"
